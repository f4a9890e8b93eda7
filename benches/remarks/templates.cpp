// Nests templates deeply, so that mangled names fill most of each remark. The parser is not tuned on this input.
#include <algorithm>
#include <any>
#include <filesystem>
#include <fstream>
#include <functional>
#include <numeric>
#include <queue>
#include <ranges>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

template <class Key, class Weight> struct Graph {
    std::unordered_map<Key, std::vector<std::pair<Key, Weight>>> edges;

    std::vector<Key> nearest(const Key &start, const std::function<bool(const Key &)> &is_wanted)
    {
        using Step = std::pair<Weight, Key>;
        std::priority_queue<Step, std::vector<Step>, std::greater<>> frontier;
        std::unordered_set<Key> seen;
        std::vector<Key> found;
        for (frontier.emplace(Weight{}, start); !frontier.empty();) {
            const auto [distance, here] = frontier.top();
            frontier.pop();
            if (!seen.insert(here).second)
                continue;
            if (is_wanted(here))
                found.push_back(here);
            for (const auto &[there, weight] : edges[here])
                frontier.emplace(distance + weight, there);
        }
        std::ranges::stable_partition(found, [this](const Key &key) { return edges[key].empty(); });
        std::ranges::partial_sort(found, found.begin() + found.size() / 2);
        return found;
    }
};

template struct Graph<std::string, double>;
template struct Graph<std::u32string, std::string>;

std::unordered_map<std::string, std::any> survey(const std::filesystem::path &root)
{
    std::vector<std::filesystem::path> files;
    for (const auto &entry : std::filesystem::recursive_directory_iterator(root))
        files.push_back(entry.path());
    std::ranges::stable_sort(files, std::greater<>(), [](const auto &file) { return file.extension(); });

    std::unordered_map<std::string, std::any> first_words;
    for (const auto &file : files) {
        std::ifstream text(file);
        std::vector<std::string> words(std::istream_iterator<std::string>(text), {});
        std::ranges::rotate(words, std::ranges::max_element(words));
        first_words.insert_or_assign(file.stem().string(), std::move(words));
    }
    return first_words;
}
