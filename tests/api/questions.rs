//! Generates realistic questions from frames such as "Why was I charged <amount> on <date>?".

use proptest::prelude::*;
use proptest::sample::select;

#[derive(Clone, Debug, Default)]
pub struct Question {
    pub text: String,
    /// What went into the slots, in order.
    pub values: Vec<String>,
    /// The values that only the caller can know to protect.
    pub terms: Vec<String>,
}

/// One of `frames`, with a value in each slot.
pub fn questions(frames: &'static [&str]) -> impl Strategy<Value = Question> + use<> {
    select(frames).prop_flat_map(|frame| {
        let parts: Vec<&str> = frame.split(['<', '>']).collect();
        let slots: Vec<_> = parts.iter().skip(1).step_by(2).map(|slot| values(slot)).collect();
        slots.prop_filter("two slots are alike", |values| are_distinct(values)).prop_map(
            move |values| {
                let mut question = Question { text: parts[0].to_owned(), ..Question::default() };
                for (slot, value) in parts[1..].chunks(2).zip(&values) {
                    question.text.extend([value, slot[1]]);
                    question.terms.extend((slot[0] == "term").then(|| value.clone()));
                }
                Question { values, ..question }
            },
        )
    })
}

fn are_distinct(values: &[String]) -> bool {
    values.iter().all(|value| values.iter().filter(|other| other.contains(value)).count() == 1)
}

fn values(slot: &str) -> BoxedStrategy<String> {
    let pattern = match slot {
        "amount" => concat!(
            r"-?[$£€][1-9][0-9]{0,2}(,[0-9]{3})?(\.[0-9]{2})?|[1-9][0-9],[0-9]{2} ?€",
            r"|[1-9][0-9]0 (dollars|euros|USD|kr)|(twenty|forty-five|one hundred and ten) pounds",
            r"|\$[1-4]0(-|–| - )\$[5-9]0",
        ),
        "quantity" => r"[1-9][0-9],000 (miles|km)|[2-9] (weeks|months)|[1-9][0-9]k miles",
        "date" => concat!(
            r"[12][0-8][./]1[0-2][./]202[0-9]|202[0-9]-0[1-9]-1[0-9]|(Monday|Friday)",
            r"|(March|May|Sept\.) [12][4-8](th)?(, 202[0-9])?|[12][4-8]th of (May|June)",
        ),
        "code" => r"[PBU]0[0-9]{3}|[A-Z]{2}-[0-9]{4}-[A-Z]|#[0-9]{5}|GB[0-9]{2}[A-Z]{4}[0-9]{8}",
        "email" => r"[a-z]{3,6}([._+][a-z]{3,6})?@example\.(com|co\.uk)",
        "url" => r"(https://|www\.)?example\.com(/[a-z]{3,6}){0,2}(\?id=[0-9]{2}&v=b)?",
        "quote" => r#""(card not present|Try again\. Later)"|“low key battery”|'pending'|„Halt“"#,
        "name" => concat!(
            "Amir|Zoë|Mark|Grace|Oluwaseun Brandvold|Mary-Jane O'Neill|Dr\\. Okafor",
            "|Ludwig van der Berg|J\\. R\\. Whitlock",
        ),
        "shop" => "eBay|Bank of America|Marks & Spencer|AT&T|7-Eleven|McDonald's|Home Depot",
        "car" => "(20[01][0-9] )?(Kia Soul|BMW X5|Ford F-150|Mazda CX-5|Honda Civic)",
        "placeholder" => r"\{[a-z]{3,8}\}|\{\{[a-z]{3}_[a-z]{4}\}\}|\[[a-z]{3,8}\]|%s|%1\$s|%d",
        "term" => "rainy day pot|easy saver|round-up jar|Help to Buy plan|pay in 3 account",
        "account" => "checking|savings|business|joint",
        "part" => "battery|radiator|clutch|alternator|thermostat",
        _ => panic!("there is no slot named {slot}"),
    };
    pattern.boxed()
}
