// Instantiates much of the standard library, for remarks with long mangled names.
#include <algorithm>
#include <map>
#include <regex>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

std::string index_words(const std::string &text, const std::string &pattern)
{
    const std::regex word(pattern);
    std::unordered_map<std::string, std::vector<long>> places;
    for (std::sregex_iterator match(text.begin(), text.end(), word), end; match != end; ++match)
        places[match->str()].push_back(match->position());

    std::map<std::size_t, std::vector<std::string>> by_count;
    for (const auto &[found, positions] : places)
        by_count[positions.size()].push_back(std::regex_replace(found, word, "<$&>"));

    std::ostringstream index;
    for (auto &[count, words] : by_count) {
        std::stable_sort(words.begin(), words.end());
        for (const auto &found : words)
            index << count << ' ' << found << '\n';
    }
    return index.str();
}
