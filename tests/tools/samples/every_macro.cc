// Each macro, in its plainest use.
#include <movenext/inspect.hpp>
#include <movenext/invoke.hpp>
#include <movenext/movenext.hpp>
#include <utility>
#include <vector>

#include "show.hpp"

using namespace movenext;

Enumerable<int> UpTo(int last) {
    int i = 0;
    CO_BEGIN(int, last, i)
    for (i = 1;; ++i) {
        if (i > last) CO_BREAK;
        CO_YIELD(i);
    }
    CO_END
}

Enumerator<int> List(int& total) {
    const int fixed = 7;
    int row[2] = {3, 4};
    CO_BEGIN_WITH((Bulk, Inspectable), int, CO_REF(total), fixed, row, CO_LOCAL(Loud, loud, fixed + 1),
                  CO_LOCAL((std::pair<int, int>), pair, row[0], loud.id), CO_LOCAL(int, zero))
    CO_YIELD(total += fixed); CO_YIELD(row[1] + zero);
    CO_YIELD(pair.first * pair.second);
    CO_END
}

Enumerator<int> Regions(std::vector<int> items) {
    CO_BEGIN(int, items, CO_SLOT(Loud, room), CO_SLOT(Foreach<std::vector<int>&>, walk))
    CO_FOREACH_IN(walk, item, items) {
        CO_USING_IN(room, outer, item) {
            CO_USING(Loud, inner, outer.id * 10) {
                if (item == 1) continue;
                CO_YIELD(inner.id);
                if (item == 3) break;
            } CO_END_USING
        } CO_END_USING
    }
    CO_USING_AUTO(twice, [&](int n) { return 2 * n + items[0]; }) {
        CO_YIELD(twice(1));
        CO_YIELD(twice(2));
    } CO_END_USING
    CO_FOREACH(letter, "ab") CO_YIELD(letter);
    CO_FOREACH(listed, {7, 8}) CO_YIELD(listed);
    CO_YIELD_FROM({5, 6});
    CO_FOREACH(number, UpTo(3)) {
        CO_SWITCH(number) {
        CO_CASE(1):
            continue;
        CO_CASE(2):
            CO_YIELD(20);
            break;
        CO_DEFAULT:
            CO_YIELD_FROM(UpTo(2));
        }
        Say("after", number);
    }
    CO_YIELD_FROM(items);
    CO_END
}

Enumerator<int> Protected(int way) {
    CO_BEGIN(int, way)
    CO_TRY {
        CO_TRY {
            CO_YIELD(1);
#if MOVENEXT_DETAIL_EXCEPTIONS
            if (way == 1) throw 11;
            if (way == 2) throw 'c';
#endif
            if (way == 3) CO_BREAK;
            CO_YIELD(2);
#if MOVENEXT_DETAIL_EXCEPTIONS
        } CO_CATCH(char letter) {
            Say("caught", letter);
#endif
        } CO_FINALLY {
            Say("inner");
        } CO_END_TRY
        CO_YIELD(3);
    } CO_FINALLY {
        Say("outer");
    } CO_END_TRY
    CO_END
}

#if MOVENEXT_DETAIL_EXCEPTIONS
Enumerator<int> Changed(std::vector<int>& items) {
    CO_BEGIN(int, CO_REF(items))
    CO_TRY {
        CO_FOREACH(item, items) {
            CO_TRY {
                CO_YIELD(item);
                Say("read", item);
            } CO_FINALLY {
                Say("left");
            } CO_END_TRY
        }
    } CO_CATCH(const Error& error) {
        Say(error.what());
    } CO_END_TRY
    CO_END
}

void ChangeUnderALoop() {
    std::vector<int> items = {1, 2};
    Enumerator<int> pass = Changed(items);
    pass.MoveNext();
    items.resize(1000);
    pass.MoveNext();
}
#else
void ChangeUnderALoop() {}
#endif

Routine Waiter(const int& frame) {
    CO_BEGIN(Yield, CO_REF(frame))
    CO_WAIT_UNTIL(frame >= 2);
    Say("ready", frame);
    CO_YIELD(WaitForSeconds(2));
    Say("woke", frame);
    CO_YIELD_AS("rest", nullptr);
    CO_END
}

struct Lamp : Behaviour {
    Routine Burn() {
        CO_BEGIN(Yield, this)
        Invoke(*this, CO_METHOD(Dim), 0);
        CO_TRY {
            for (;;) CO_YIELD(nullptr);
        } CO_FINALLY {
            Say("out", watts);
        } CO_END_TRY
        CO_END
    }
    void Dim() { watts /= 2; }
    int watts = 40;
};

// A routine ends with its owner, whoever started it.
void OutliveAnOwner(Scheduler& scheduler) {
    Lamp& lamp = scheduler.Create<Lamp>();
    const Coroutine burning = scheduler.StartCoroutine(lamp.Burn());
    lamp.Destroy();
    Say("done", burning.IsDone());
}

int main() {
    int total = 0;
    SHOW(UpTo(2).GetEnumerator());
    SHOW(List(total));
    SHOW(Regions({1, 2, 3, 4}));
    for (int way = 0; way < 4; ++way) SHOW(Protected(way));

    ChangeUnderALoop();

    Enumerator<int> list = List(total);
    list.MoveNext();
    std::puts(Inspect(list).c_str());
    int buffer[4] = {};
    Say("filled", static_cast<int>(list.Fill(buffer, 4)));
    Say("last", buffer[1]);

    Scheduler scheduler;
    int frame = 0;
    const Coroutine waiter = scheduler.StartCoroutine(Waiter(frame));
    for (; !waiter.IsDone(); ++frame) scheduler.Tick(1);
    OutliveAnOwner(scheduler);
}
