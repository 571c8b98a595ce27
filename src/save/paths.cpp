// Finds the path to an address in listed state, and follows a path back to an address.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "paths.hpp"

namespace movenext {
namespace detail {
namespace {

const PathStep kToPointee = {"*", 0, nullptr, nullptr};

Target ElementAt(const Target& first, size_t index) {
    return {static_cast<char*>(first.address) + index * first.type->bytes, first.type};
}

Extent ExtentOfTargets(const Target& first, size_t count = 1) {
    return ExtentOf(first.address, (std::max)(count, size_t{1}) * first.type->bytes);
}

Target OwnTarget(const Catalog& catalog, const WholeObject& whole, const TargetType& type) {
    if (whole.subclass == nullptr) return {whole.address, &type};
    const Catalog::Subclass* const known = catalog.SubclassOf(*whole.subclass);
    return known != nullptr && known->second.value != nullptr ? Target{whole.address, known->second.value->target}
                                                              : Target{};
}

// Finds the part that holds an address.
class PartAround final : public PartFinder {
public:
    explicit PartAround(const void* address) : address_(address) {}

    PathStep step = {};
    Target found = {};

private:
    void Part(const PathStep& part_step, const Target& part) override {
        if (found.address == nullptr && ExtentOfTargets(part).Holds(address_)) step = part_step, found = part;
    }
    void Elements(const Target& first, size_t count) override {
        const size_t index = ExtentOfTargets(first).OffsetOf(address_) / first.type->bytes;
        if (index < count) Part({nullptr, index, nullptr, nullptr}, ElementAt(first, index));
    }
    void Pointee(const WholeObject& /*whole*/, const TargetType& /*type*/) override {}

    const void* address_;
};

// C++ cannot look inside a class, but a copy of a trivially copyable object can be changed, to see what its to_json
// shows.
class NumberFinder {
public:
    NumberFinder(const Target& object, const Wanted& wanted)
        : object_(object), wanted_(wanted), before_(object.type->to_json(object.address)) {}

    // Empty unless the number at this offset is written once, as it is.
    std::string PathAt(size_t offset) const {
        if (offset + wanted_.bytes > object_.type->bytes) return "";
        std::vector<std::max_align_t> copy(object_.type->bytes / sizeof(std::max_align_t) + 1);
        std::memcpy(copy.data(), object_.address, object_.type->bytes);
        const uint16_t one = 1;
        const bool low_byte_first = *reinterpret_cast<const unsigned char*>(&one) == 1;
        reinterpret_cast<unsigned char*>(copy.data())[offset + (low_byte_first ? 0 : wanted_.bytes - 1)] ^= 1U;
        const Document after(object_.type->to_json(copy.data()));
        std::vector<std::string> changed;
        Compare(before_.json, after.json, "", changed);
        return changed.size() == 1 && HasTheValueAt(changed.front(), offset) ? changed.front() : "";
    }

    void* Follow(const std::string& path) const {
        for (size_t offset = 0; offset + wanted_.bytes <= object_.type->bytes;
             offset += (std::min)(wanted_.bytes, size_t{4})) {
            if (HasTheValueAt(path, offset) && PathAt(offset) == path)
                return static_cast<char*>(object_.address) + offset;
        }
        return nullptr;
    }

private:
    static void Compare(const Json& a, const Json& b, const std::string& path, std::vector<std::string>& changed) {
        if (!a.is_structured() || a.type() != b.type() || a.size() != b.size()) {
            if (a.dump() != b.dump()) changed.push_back(path);
            return;
        }
        size_t index = 0;
        for (auto each = a.begin(), other = b.begin(); each != a.end(); ++each, ++other, ++index) {
            const PathStep step = {a.is_object() ? each.key().c_str() : nullptr, index, nullptr, nullptr};
            if (*each != *other) Compare(*each, *other, path + step.Text(), changed);
        }
    }

    bool HasTheValueAt(const std::string& path, size_t offset) const try {
        return before_.json.at(Json::json_pointer(path)) ==
               wanted_.number(static_cast<char*>(object_.address) + offset);
    } catch (const Json::exception&) {
        return false;
    }

    const Target& object_;
    const Wanted& wanted_;
    Document before_;
};

}  // namespace

// As in a JSON pointer.
std::string PathStep::Text() const {
    if (name == nullptr && key == nullptr) return '/' + std::to_string(index);
    const Document written(name != nullptr ? Json(name) : write_key(key));
    std::string text = "/";
    for (const char each : written.json.is_string() ? AsText(written.json) : written.json.dump())
        text += each == '/' ? "~1" : each == '~' ? "~0" : std::string(1, each);
    return text;
}

// Visits the parts that lie in one block, and reports the parts that lie outside it.
class PathFinder::Walker final : public PartFinder {
public:
    using Report = std::function<void(const Target& first, size_t count, const std::vector<PathStep>& steps)>;

    Walker(const Catalog& catalog, std::set<const void*>& pointees, Report report)
        : catalog_(catalog), pointees_(pointees), report_(std::move(report)) {}

    void Walk(const Target& first, size_t count) {
        block_ = ExtentOfTargets(first, count);
        count != 0 ? Elements(first, count) : Enter(first);
    }

private:
    void Enter(const Target& target) {
        if (target.type->parts != nullptr) target.type->parts(target.address, *this);
    }
    void Part(const PathStep& step, const Target& part) override {
        steps_.push_back(step);
        block_.Holds(part.address) ? Enter(part) : report_(part, 0, steps_);
        steps_.pop_back();
    }
    void Elements(const Target& first, size_t count) override {
        if (!block_.Holds(first.address)) return count != 0 ? report_(first, count, steps_) : void();
        for (size_t i = 0; i < count && first.type->parts != nullptr; ++i)
            Part({nullptr, i, nullptr, nullptr}, ElementAt(first, i));
    }
    void Pointee(const WholeObject& whole, const TargetType& type) override {
        const Target target = OwnTarget(catalog_, whole, type);
        if (target.address != nullptr && pointees_.insert(target.address).second) Part(kToPointee, target);
    }

    const Catalog& catalog_;
    std::set<const void*>& pointees_;
    Report report_;
    Extent block_ = {};
    std::vector<PathStep> steps_;
};

void PathFinder::ForEachHeld(const Catalog& catalog, const Target& root, const std::function<void(Extent)>& visit) {
    if (root.type->parts == nullptr) return;
    std::vector<std::pair<Target, size_t>> left = {{root, 0}};
    std::set<const void*> pointees;
    Walker walker(catalog, pointees, [&](const Target& first, size_t count, const std::vector<PathStep>& /*steps*/) {
        visit(ExtentOfTargets(first, count));
        if (first.type->parts != nullptr) left.emplace_back(first, count);
    });
    while (!left.empty()) {
        const std::pair<Target, size_t> next = left.back();
        left.pop_back();
        walker.Walk(next.first, next.second);
    }
}

void PathFinder::AddRoot(const Target& root) {
    if (root.address != nullptr) Add({root, 0, roots_, kNone, ""});
    ++roots_;
}

void PathFinder::Clear() noexcept {
    blocks_.clear();
    by_size_.clear();
    pointees_.clear();
    walked_ = roots_ = 0;
}

void PathFinder::Add(Block block) {
    const Extent extent = ExtentOfTargets(block.first, block.count);
    unsigned size_class = 0;
    while ((extent.end - extent.begin) >> size_class != 0) ++size_class;
    blocks_.push_back(std::move(block));
    by_size_[size_class].emplace(extent.begin, blocks_.size() - 1);
}

bool PathFinder::Find(const Goal& goal, Reach reach, Found& found) {
    if (reach == Reach::OnHeap && walked_ != blocks_.size()) {
        Walker walker(*catalog_, pointees_,
                      [this](const Target& first, size_t count, const std::vector<PathStep>& steps) {
                          std::string path;
                          for (const PathStep& step : steps) path += step.Text();
                          Add({first, count, blocks_[walked_].root, walked_, std::move(path)});
                      });
        for (; walked_ != blocks_.size(); ++walked_) walker.Walk(blocks_[walked_].first, blocks_[walked_].count);
    }
    const auto address = reinterpret_cast<uintptr_t>(goal.address);
    for (const auto& sized : by_size_) {
        for (auto each = sized.second.upper_bound(address); each != sized.second.begin();) {
            if ((address - (--each)->first) >> sized.first != 0) break;
            const Block& block = blocks_[each->second];
            if ((block.parent == kNone) != (reach == Reach::InPlace) || (goal.may_use && !goal.may_use(block.root)))
                continue;
            if (!ExtentOfTargets(block.first, block.count).Holds(goal.address) || !Descend(block, goal, found))
                continue;
            found.root = block.root;
            for (const Block* outer = &block; outer->parent != kNone; outer = &blocks_[outer->parent])
                found.path.insert(0, outer->path);
            return true;
        }
    }
    return false;
}

// A conversion to a base throws, so the exact type is looked for first.
bool PathFinder::Descend(const Block& block, const Goal& goal, Found& found) {
    const size_t index = ExtentOfTargets(block.first).OffsetOf(goal.address) / block.first.type->bytes;
    found.target = ElementAt(block.first, index);
    found.path = block.count != 0 ? PathStep{nullptr, index, nullptr, nullptr}.Text() : "";
    std::vector<std::pair<Target, size_t>> around;  // each with the length of its path
    for (;;) {
        if (found.target.address == goal.address && goal.matches_type(*found.target.type)) return true;
        around.emplace_back(found.target, found.path.size());
        PartAround inner(goal.address);
        if (found.target.type->parts != nullptr) found.target.type->parts(found.target.address, inner);
        if (inner.found.address == nullptr) break;
        found.target = inner.found;
        found.path += inner.step.Text();
    }
    if (goal.wanted == nullptr) return false;
    for (auto each = around.rbegin(); each != around.rend(); ++each) {
        if (Convert(each->first, *goal.wanted) != goal.address) continue;
        found.target = each->first;
        found.path.resize(each->second);
        return true;
    }
    if (found.target.type->is_opaque) opaque = found.target.type;
    if (found.target.type->to_json == nullptr || goal.wanted->number == nullptr) return false;
    const std::string rest =
        NumberFinder(found.target, *goal.wanted).PathAt(ExtentOfTargets(found.target).OffsetOf(goal.address));
    found.path += rest;
    return !rest.empty();
}

class PathFollower::Lister final : public PartFinder {
public:
    Lister(const Catalog& catalog, Parts& parts) : catalog_(catalog), parts_(parts) {}

private:
    void Part(const PathStep& step, const Target& part) override { parts_.named.emplace(step.Text(), part); }
    void Elements(const Target& first, size_t count) override { parts_.first = first, parts_.count = count; }
    void Pointee(const WholeObject& whole, const TargetType& type) override {
        Part(kToPointee, OwnTarget(catalog_, whole, type));
    }

    const Catalog& catalog_;
    Parts& parts_;
};

Target PathFollower::Step(const Target& from, const std::string& step) {
    enum : size_t { kLarge = 16 };
    const auto known = large_.find({from.address, from.type});
    Parts listed = {};
    Lister lister(catalog_, listed);
    if (known == large_.end()) from.type->parts(from.address, lister);
    const Parts& parts = known != large_.end()          ? known->second
                         : listed.named.size() > kLarge ? large_[{from.address, from.type}] = std::move(listed)
                                                        : listed;
    const auto index = static_cast<size_t>(std::strtoull(step.c_str() + 1, nullptr, 10));
    if (index < parts.count && step == '/' + std::to_string(index)) return ElementAt(parts.first, index);
    auto found = parts.named.find(step);
    if (found == parts.named.end() && from.type->class_name != nullptr) {
        const std::string prefix = from.type->class_name() + std::string(".");
        for (const std::string& name : catalog_.variable_migration.NamesOf(prefix + step.substr(1))) {
            if (found == parts.named.end()) found = parts.named.find('/' + name.substr(name.find('.') + 1));
        }
    }
    return found != parts.named.end() ? found->second : Target{};
}

Target PathFollower::Follow(Target root, const std::string& path, const Wanted* wanted) {
    size_t start = 0;
    while (start < path.size() && root.address != nullptr && root.type->parts != nullptr) {
        const size_t end = (std::min)(path.find('/', start + 1), path.size());
        root = Step(root, path.substr(start, end - start));
        start = end;
    }
    if (start == path.size() || root.address == nullptr) return root;
    const bool probes = root.type->to_json != nullptr && wanted != nullptr && wanted->number != nullptr;
    void* const number = probes ? NumberFinder(root, *wanted).Follow(path.substr(start)) : nullptr;
    if (number == nullptr && root.type->is_opaque)
        RefuseOutdated(
            path,
            "leads into a type whose parts are not known: give that a Members(keep) with the keys of its to_json");
    number_.type = probes ? wanted->type : nullptr;
    return {number, &number_};
}

}  // namespace detail
}  // namespace movenext

#endif
