#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include <cmath>
#include <locale>
#include <movenext/save/compiled_values.hpp>
#include <sstream>

namespace movenext {
namespace detail {
namespace {

// Exactly: converting either side to the other's type could round it or wrap it.
bool IsSameNumber(const Datum& a, const Datum& b) {
    if (a.GetType() == b.GetType()) return a.Bits() == b.Bits();
    if (a.IsInteger() && b.IsInteger()) return false;
    const Datum& whole = a.IsInteger() ? a : b;
    const double real = AsReal(a.IsInteger() ? b : a);
    if (std::floor(real) != real || real < -std::ldexp(1.0, 63) || real >= std::ldexp(1.0, 64)) return false;
    return IsSameNumber(
        whole, real < 0 ? Datum::Integer(static_cast<int64_t>(real)) : Datum::Natural(static_cast<uint64_t>(real)));
}

std::string TextOfEngine(const void* engine, const EngineFunctions& functions) {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    functions.print(out, engine);
    return out.str();
}

}  // namespace

void RequireWritable(const Datum& saved) {
    if (saved.Is(Datum::Type::Absent) || !IsUtf8(saved.Key()) ||
        (saved.Is(Datum::Type::Text) && !IsUtf8(saved.GetText()))) {
        Writer::Refuse("its to_json gave NaN, infinity, binary or text that is not UTF-8");
    }
    if (!saved.IsParent()) return;
    for (const Datum& child : saved) RequireWritable(child);
}

void RequireSameNumbers(const Datum& saved, const Datum& loaded) {
    if (saved.IsNumber() && loaded.Is(Datum::Type::Absent)) Outdated(saved, "would be loaded as infinity");
    if (saved.IsNumber() && loaded.IsNumber() && !IsSameNumber(saved, loaded)) {
        Outdated(saved, ("would be loaded as " + Quoted(loaded)).c_str());
    }
    if (!saved.IsParent() || saved.GetType() != loaded.GetType()) return;
    for (size_t i = 0; i < saved.Size(); ++i) {
        const bool listed = saved.Is(Datum::Type::List) && i < loaded.Size();
        if (const Datum* same = listed ? &loaded[i] : loaded.Find(saved[i].Key())) RequireSameNumbers(saved[i], *same);
    }
}

Datum WriteEngine(const void* engine, const EngineFunctions& functions, Writer& writer) {
    const Datum saved = writer.Object({{"next", Datum::Natural(functions.peek(engine))},
                                       {"state", Datum::Text(writer.Copy(TextOfEngine(engine, functions)))}});
    RequireWritable(saved);
    return saved;
}

// Standard libraries differ in the text of some engines, and two engines may share one form.
void ReadEngine(const Datum& saved, void* engine, const EngineFunctions& functions) {
    const std::string state = AsText(Member(saved, "state")).String();
    std::istringstream in(state);
    in.imbue(std::locale::classic());
    functions.scan(in, engine);
    if (in.fail() || TextOfEngine(engine, functions) != state ||
        functions.peek(engine) != Member(saved, "next").Bits()) {
        Refuse(Cause::SaveOutOfDate, "it was saved by another random engine, or another standard library's");
    }
}

Datum WriteText(const std::string& text, Writer& writer) {
    const Chars kept = writer.Copy(text);
    if (IsUtf8(kept)) return Datum::Text(kept);
    const Datum bytes = writer.List(text.size());
    for (size_t i = 0; i < text.size(); ++i) bytes[i] = Datum::Natural(static_cast<unsigned char>(text[i]));
    return bytes;
}

std::string ReadText(const Datum& saved) {
    if (!saved.Is(Datum::Type::List)) return AsText(saved).String();
    std::string text;
    for (const Datum& byte : saved) text += static_cast<char>(AsBetween(byte, 0, 255));
    return text;
}

Nanoseconds AsLength(const Datum& saved) { return AsBetween(saved, kNotANumber, kNever); }

Datum WritePeriodic(const Periodic& periodic, Writer& writer) {
    const PeriodicWait& wait = Access::Inside(periodic);
    return writer.Object({{"origin", wait.origin != kNotANumber ? Datum::Integer(wait.origin) : Datum(nullptr)},
                          {"owed", wait.owes_a_beat ? Datum::Boolean(true) : Datum()},
                          {"period", Datum::Integer(wait.period)}});
}

Periodic ReadPeriodic(const Datum& saved) {
    const Nanoseconds period = AsLength(Member(saved, "period"));
    Expect(period <= kEndOfTime || period == kNever, saved, "a Periodic");
    Periodic periodic(Length(period, Rank<0>()));
    const Datum& origin = Member(saved, "origin");
    if (!origin.IsNull()) Access::Inside(periodic).origin = AsBetween(origin, 0, kEndOfTime);
    Access::Inside(periodic).owes_a_beat = saved.Find("owed") != nullptr && AsBool(Member(saved, "owed"));
    return periodic;
}

}  // namespace detail
}  // namespace movenext

#endif
