// Allocating and releasing records, and the handles to them.
#include <movenext/scheduler/core.hpp>

#if MOVENEXT_DETAIL_ASAN
#include <sanitizer/asan_interface.h>
#define MOVENEXT_DETAIL_POISON(block, bytes) ASAN_POISON_MEMORY_REGION(block, bytes)
#define MOVENEXT_DETAIL_UNPOISON(block, bytes) ASAN_UNPOISON_MEMORY_REGION(block, bytes)
#else
#define MOVENEXT_DETAIL_POISON(block, bytes) (void)0
#define MOVENEXT_DETAIL_UNPOISON(block, bytes) (void)0
#endif

namespace movenext {
namespace detail {

#if MOVENEXT_FREESTANDING

Record* NewRecord(RecordStore*& /*store*/) noexcept { return New<Record>(); }
void Release(RecordStore* /*store*/) noexcept {}
static void Recycle(Record& record) { Delete(&record); }

#else

// Allocates records in slabs, which spares each the heap's overhead and lets a frame read them in address order.
// The store lives as long as its scheduler or any of its records.
class RecordStore : public Counted<RecordStore> {
public:
    RecordStore() = default;
    RecordStore(const RecordStore&) = delete;
    RecordStore& operator=(const RecordStore&) = delete;
    ~RecordStore() {
        while (Slab* slab = slabs_) {
            slabs_ = slab->next;
            MOVENEXT_DETAIL_UNPOISON(slab, slab->bytes);
            Free(slab, slab->bytes);
        }
    }

    void Destroy() { Delete(this); }

    Record* Take() {
        if (free_ == nullptr && !Grow(next_bytes_) && !Grow(kSmallestSlab)) return nullptr;
        Retain();
        FreeRecord* room = Exchange(free_, free_->next);
        MOVENEXT_DETAIL_UNPOISON(room, sizeof(Record));
        return ::new (At{room}) Record;
    }

    void GiveBack(void* room) {
        free_ = ::new (At{room}) FreeRecord{free_};
        MOVENEXT_DETAIL_POISON(free_ + 1, sizeof(Record) - sizeof(FreeRecord));
    }

private:
    struct FreeRecord {
        FreeRecord* next;
    };
    struct alignas(Record) Slab {
        Slab* next;
        size_t bytes;
    };

    enum : size_t { kSmallestSlab = sizeof(Slab) + sizeof(Record), kLargestSlab = 65536 };

    bool Grow(size_t bytes) {
        void* room = Allocate(bytes);
        if (room == nullptr) return false;
        slabs_ = ::new (At{room}) Slab{slabs_, bytes};
        for (size_t i = (bytes - sizeof(Slab)) / sizeof(Record); i-- > 0;) {
            GiveBack(static_cast<char*>(room) + sizeof(Slab) + i * sizeof(Record));
        }
        if (bytes == next_bytes_ && bytes < kLargestSlab) next_bytes_ *= 2;
        return true;
    }

    FreeRecord* free_ = nullptr;
    Slab* slabs_ = nullptr;
    size_t next_bytes_ = 256;
};

Record* NewRecord(RecordStore*& store) noexcept {
    if (store == nullptr) store = New<RecordStore>();
    return store != nullptr ? store->Take() : nullptr;
}

size_t CountRecords(const RecordStore& store) { return store.References() - 1; }

void Release(RecordStore* store) noexcept {
    if (store != nullptr) store->Release();
}

static void Recycle(Record& record) {
    RecordStore* store = record.store;
    store->GiveBack(&record);
    Release(store);
}

#endif

void Release(Record& record) noexcept {
    if (--record.references != 0) return;
    if (RecordExtras* extras = record.FindExtras()) Delete(extras);
    Recycle(record);
}

void Request::Release(Kind kind, void* payload) noexcept {
    if (kind == Kind::Child) return static_cast<Node<Yield>*>(payload)->Destroy();
    static_cast<Wait*>(payload)->Release();
}

RecordExtras* Record::MakeExtras() noexcept {
    if (has_extras) return FindExtras();
    auto* extras = New<RecordExtras>(GetGroup());
    if (extras == nullptr) return nullptr;
    context = extras;
    has_extras = true;
    return extras;
}

void Group::NoteEnded() {
    --alive;
    // Ended records are released once they outnumber the live ones, or at once on firmware, where memory is scarce.
#if !MOVENEXT_FREESTANDING
    if (++ended <= alive) return;
    ended = 0;
#endif
    last = &first;
    while (Record* record = *last) {
        if (record->Alive()) {
            last = &record->next_in_group;
        } else {
            *last = record->next_in_group;
            Release(*record);
        }
    }
}

Coroutine HandleTo(Record& record) {
    Coroutine handle;
    Access::Inside(handle) = &record;
    ++record.references;
    return handle;
}

Coroutine RefusedHandle(Cause cause) {
    Coroutine handle;
    Access::Inside(handle) = reinterpret_cast<Record*>(static_cast<uintptr_t>(cause));  // NOLINT(*-int-to-ptr)
    return handle;
}

const char* NameOf(const Record& record) {
    return record.GivenName() != nullptr ? record.GivenName() : NameOfOutermost(*record.top);
}

const char* NameOfOutermost(const Node<Yield>& routine) {
    const Node<Yield>* outermost = &routine;
    while (outermost->parent != nullptr) outermost = outermost->parent;
    return OriginOf(*outermost).name;
}

}  // namespace detail

Coroutine::Coroutine(const Coroutine& other) noexcept : inside_(other.inside_) {
    if (detail::IsRecord(inside_)) ++inside_->references;
}

Coroutine::~Coroutine() {
    if (detail::IsRecord(inside_)) detail::Release(*inside_);
}

CoroutineStatus Coroutine::GetStatus() const {
    if (detail::IsRecord(inside_)) {
        const detail::StopDriver* const stops = detail::Runner::Stops();
        const bool cleans_up = stops != nullptr && inside_->Alive() && inside_->HasOutcome();
        return cleans_up && stops->will_wait(*inside_) ? CoroutineStatus::Stopping : inside_->GetStatus();
    }
    return inside_ == nullptr ? CoroutineStatus::Completed : CoroutineStatus::Refused;
}

Cause Coroutine::Why() const {
    return detail::IsRecord(inside_) ? inside_->cause
                                     : static_cast<Cause>(reinterpret_cast<detail::uintptr_t>(inside_));
}

}  // namespace movenext
