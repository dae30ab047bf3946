// A terminal kiosk. It matches what the customer types against an FAQ and asks whether it has
// understood. After a "no" it tries other words for the same question, then the next nearest.

#include <algorithm>
#include <fstream>
#include <iostream>
#include <optional>

#include "reask.hpp"

namespace {

// A customer who has turned down this many entries is better off starting again.
constexpr std::size_t MAX_ENTRIES_OFFERED = 2;

struct Entry {
    // The first is the one that is shown.
    std::vector<std::string> questions;
    std::string answer;
};

// An entry is one or more lines that begin "Q: ", then one that begins "A: ".
std::vector<Entry> read_entries(const std::string &path) {
    std::ifstream file(path);
    if (!file) throw std::runtime_error("cannot read " + path);
    std::vector<Entry> entries;
    std::vector<std::string> questions;
    std::string line;
    for (int number = 1; std::getline(file, line); number++) {
        if (!line.empty() && line.back() == '\r') line.pop_back();
        if (line.rfind("Q: ", 0) == 0) {
            questions.push_back(line.substr(3));
        } else if (line.rfind("A: ", 0) == 0 && !questions.empty()) {
            entries.push_back({questions, line.substr(3)});
            questions.clear();
        } else if (!line.empty() && line[0] != '#') {
            throw std::runtime_error(path + ":" + std::to_string(number) + ": expected a question");
        }
    }
    if (!questions.empty()) throw std::runtime_error(path + ": the last question has no answer");
    return entries;
}

// The builder paraphrases each question, which is why this is done once, at start-up.
reask::Faq expand(const reask::Model &model, const std::vector<Entry> &entries) {
    reask::FaqBuilder builder(model);
    for (std::uint32_t number = 0; number < entries.size(); number++) {
        for (const auto &question : entries[number].questions) builder.add(number, question);
    }
    return reask::Faq(builder);
}

// Gives nothing at the end of the input.
std::optional<std::string> prompt(const std::string &text) {
    std::cout << text << "\n> " << std::flush;
    std::string line;
    if (!std::getline(std::cin, line)) return std::nullopt;
    return line;
}

bool confirm(const std::string &question) {
    auto reply = prompt("Did you mean \"" + question + "\" (yes/no)");
    for (; reply; reply = prompt("Please say yes or no.")) {
        char first = (*reply)[0];
        if (first == 'y' || first == 'Y') return true;
        if (first == 'n' || first == 'N') break;
    }
    return false;
}

// The question as written, then in other words if there are any.
bool offer(reask::Context &context, const Entry &entry) {
    const std::string &question = entry.questions.front();
    if (confirm(question)) return true;
    auto others = context.paraphrase(question, reask::Options().k(1).variety(1));
    return std::cin && !others.empty() && confirm(others.front().text);
}

std::string serve(reask::Context &context, const reask::Faq &faq, const std::vector<Entry> &entries,
                  const std::string &typed) {
    auto matches = context.look_up(faq, typed);
    if (matches.empty()) return "Sorry, I have nothing on that.";
    matches.resize(std::min(matches.size(), MAX_ENTRIES_OFFERED));
    for (const auto &match : matches) {
        if (std::cin && offer(context, entries[match.entry])) return entries[match.entry].answer;
    }
    return "Sorry about that. Please try other words, or ask a member of staff.";
}

void run(const reask::Model &model, const std::vector<Entry> &entries) {
    reask::Faq faq = expand(model, entries);
    reask::Context context(model);
    while (auto typed = prompt("How can I help?")) {
        try {
            std::cout << serve(context, faq, entries, *typed) << "\n\n";
        } catch (const reask::Error &error) {
            // Nothing that a customer types may stop the kiosk.
            std::cout << "Sorry, " << error.what() << ".\n\n";
        }
    }
}

}  // namespace

int main(int argc, char **argv) {
    if (argc != 2 && argc != 3) {
        std::cerr << "usage: kiosk FAQ_FILE [MODEL_FILE]\n";
        return 2;
    }
    try {
        auto model = argc == 3 ? reask::Model::open(argv[2]) : reask::Model::builtin("en");
        run(model, read_entries(argv[1]));
    } catch (const std::exception &error) {
        std::cerr << "kiosk: " << error.what() << '\n';
        return 1;
    }
}
