// Templates give long names, and locations that wrap.
#include <algorithm>
#include <map>
#include <string>
#include <vector>

std::size_t distinct(std::vector<std::string> &words)
{
    std::map<std::string, int> counts;
    for (const auto &word : words)
        counts[word]++;
    std::sort(words.begin(), words.end());
    return counts.size();
}
