// Tells the thread's TraceRecorder what each Inspectable machine does.
#ifndef MOVENEXT_INSPECT_RECORDING_HPP
#define MOVENEXT_INSPECT_RECORDING_HPP

#include <algorithm>
#include <movenext/inspect/recorder.hpp>
#include <movenext/machine/value.hpp>
#include <movenext/regions/unwinding.hpp>

namespace movenext {

class Yield;
struct Saveable;

namespace detail {

// Adds the object behind `this`, if it can be printed. That object is often what a body's choices depend on.
struct ObjectText {
    template <class T>
    void operator()(const char* /*name*/, const ThisField<T>& field) const {
        std::string text = ValueText::Of(*field.target);
        if (text != "?") fields.emplace_back("*this", detail::move(text));
    }
    template <class Field>
    void operator()(const char* /*name*/, const Field& /*field*/) const {}

    FieldTexts& fields;
};

// The name of the routine that a routine has yielded, or null.
template <class T, class TheKind = decltype(YieldTraits<T>::RequestIn(declval<T&>()).GetKind())>
const char* NameOfChild(Current<T>& current, Rank<1> /*rank*/) {
    auto& request = YieldTraits<T>::RequestIn(current.Get());
    return request.GetKind() == TheKind::Child ? OriginOf(*request.template As<Node<Yield>*>()).name : nullptr;
}
template <class T>
const char* NameOfChild(Current<T>& /*current*/, Rank<0> /*rank*/) {
    return nullptr;
}

// Records a machine before its first step, at each suspension, and at its end while the fields are still alive.
struct Recording {
    static constexpr bool kObserves = true;

    template <class Base, class P>
    static void See(Engine<Base, P>* engine, Moment moment) {
        TraceRecorder* recorder = TraceRecorder::Listening();
        if (recorder == nullptr || (moment == Moment::Entering && engine->state != kUnstarted)) return;
        const Head<typename P::T>* head = engine;
        const bool ends = moment == Moment::Finishing;
        TraceRecorder::Notes& notes = recorder->machines_[head];
        if (moment == Moment::Entering) notes = TraceRecorder::Notes();
        if (moment == Moment::Yielded && engine->current.Readable() && notes.result.empty())
            notes.result = ValueText::Result(engine->current.Get(), Rank<1>());
        if (!ends || notes.number != 0) recorder->Write(notes, P::Fields::movenext_line(), TextOf(*engine, moment));
        const char* child = moment == Moment::Yielded     ? detail::NameOfChild(engine->current, Rank<1>())
                            : moment == Moment::Delegated ? recorder->delegated_to_
                                                          : nullptr;
        if (child != nullptr) recorder->nesting_ = {notes.number, child, nullptr};
        if (ends) recorder->machines_.erase(head);
    }

    // The running body has reached a yield, a CO_BREAK or CO_END.
    static void Reach(long line) {
        if (TraceRecorder* recorder = TraceRecorder::Listening())
            recorder->machines_[recorder->running_].next["at"] = line;
    }

    static void EnterHandler(bool is_catch, long line) {
        TraceRecorder* const recorder = TraceRecorder::Listening();
        if (recorder == nullptr) return;
        auto& handlers = recorder->machines_[recorder->running_].next["handlers"];
        const auto handler = TraceRecorder::Json::array({is_catch ? "catch" : "finally", line});
        if (std::find(handlers.begin(), handlers.end(), handler) == handlers.end()) handlers.push_back(handler);
    }

    // Reach(line), for a macro that may also stand in a body which is not recorded.
    static void Reach(const void* machine, long line) {
        const TraceRecorder* recorder = TraceRecorder::Listening();
        if (recorder != nullptr && recorder->running_ == machine) Reach(line);
    }

    // One call of a body.
    class Call {
    public:
        Call(const void* machine, const ResumeContext& context)
            : machine_(machine), recorder_(TraceRecorder::Listening()) {
            if (recorder_ == nullptr) return;
            outer_ = Exchange(recorder_->running_, machine);
            TraceRecorder::Notes& notes = recorder_->machines_[machine];
            notes.ending = "threw";  // unless Returned() is called
            const Unwinding* const unwinding = context.has_regions ? context.unwinding : nullptr;
            notes.is_disposed = notes.is_disposed || (unwinding != nullptr && unwinding->reason.disposing);
            if (unwinding != nullptr && unwinding->reason.failure.Pending() && !notes.next.contains("thrown"))
                recorder_->NoteThrown(machine, unwinding->reason.failure);
        }
        Call(const Call&) = delete;
        Call& operator=(const Call&) = delete;
        ~Call() {
            if (IsRecorded()) recorder_->running_ = outer_;
        }

        // An exception that was thrown in may be thrown again, as each CO_CATCH is offered it.
        void Threw(const PendingException& exception) const {
            if (!IsRecorded()) return;
            TraceRecorder::Json& next = recorder_->machines_[machine_].next;
            const std::string text = ExceptionText(exception);
            if (next.value("thrown_in", "") != text) next["thrown"] = text;
        }

        template <class T>
        void Returned(Outcome outcome, const ResumeContext& context) const {
            if (!IsRecorded() || context.refusal != Cause() || outcome == Outcome::SourceChanged) return;
            const Unwinding* const unwinding = context.has_regions ? context.unwinding : nullptr;
            const bool fails = context.failure.Pending() || (unwinding != nullptr && unwinding->HasException());
            if (fails && outcome == Outcome::Ended) return;
            // A suspended machine may be finished with no further call of its body.
            TraceRecorder::Notes& notes = recorder_->machines_[machine_];
            notes.ending = outcome == Outcome::Ended && !notes.is_disposed ? "returned" : "disposed";
            if (outcome == Outcome::Delegated)
                recorder_->delegated_to_ = OriginOf(*static_cast<Node<T>*>(context.child)).name;
        }

    private:
        // The body may have destroyed the recorder.
        bool IsRecorded() const { return recorder_ != nullptr && recorder_ == TraceRecorder::Listening(); }

        const void* machine_;
        TraceRecorder* recorder_;
        const void* outer_ = nullptr;
    };

private:
    template <class Base, class P>
    static MachineText TextOf(Engine<Base, P>& engine, Moment moment) {
        const bool ends = moment == Moment::Finishing;
        MachineText text = {P::Fields::movenext_origin(), ends ? int16_t{kFinished} : engine.state, "", true, {}};
        if (moment == Moment::Yielded && engine.current.Readable()) text.current = ValueText::Of(engine.current.Get());
        const FieldsOf<typename P::Fields> fields(engine.GetFields());
        fields.Visit(text.fields);
        if (!ends) fields.Visit(ObjectText{text.fields});  // an object's destructor may be what ends its machine
        return text;
    }
};

template <class TheFeatures, Require<HasFeature<Inspectable, TheFeatures>::value> = 0>
Recording ObserverFor(TheFeatures* features);

template <class TheFeatures>
using IsRecorded = BoolConstant<decltype(ObserverFor(declval<TheFeatures*>()))::kObserves>;

// Each yield gives its line. A Saveable body's yields report to the save instead.
template <class TheFeatures>
struct Sites<TheFeatures,
             typename enable_if<IsRecorded<TheFeatures>::value && !HasFeature<Saveable, TheFeatures>::value>::type> {
    template <class Fields, int State, class TheScope, int Line, class Text>
    static void Note(const Site<Fields, State, TheScope, Line, Text>* /*site*/) {
        if (State != kUnstarted) Recording::Reach(Line);
    }
    static void Note(const void* /*slot*/) {}
};

template <class TheFeatures, Require<IsRecorded<TheFeatures>::value> = 0>
void NoteHandler(Sites<TheFeatures>* /*sites*/, bool is_catch, long line) {
    Recording::EnterHandler(is_catch, line);
}

// Only the call of a body can tell a return from an exception and from Dispose(), so a recorded body is wrapped.
template <class Body>
struct RecordedBody {
    template <class T, class Fields>
    BodyResult operator()(Head<T>& head, Fields& fields, ResumeContext& context) const {
        const Recording::Call call(&head, context);
        PendingException thrown;
        MOVENEXT_DETAIL_TRY {
            const BodyResult result = body(head, fields, context);
            call.Returned<T>(result.outcome, context);
            return result;
        } MOVENEXT_DETAIL_CATCH_ALL {
            thrown.Catch();
            call.Threw(thrown);
            MOVENEXT_DETAIL_RETHROW;
        }
        MOVENEXT_DETAIL_UNREACHABLE();
    }

    Body body;
};

template <class T, class Fields, class Body, class TheFeatures, size_t Marks>
Machine<Program<T, Fields, RecordedBody<Body>, TheFeatures, Marks>> Recorded(
    const Machine<Program<T, Fields, Body, TheFeatures, Marks>>& plain);

// The `<<` in CO_BEGIN prefers this to Begin's own, since Begin is a temporary there.
template <class T, class Fields, class TheFeatures, class Build, class Outer,
          Require<IsRecorded<TheFeatures>::value> = 0>
auto operator<<(Begin<T, Fields, TheFeatures, Build>&& begin, Outer outer)
    -> decltype(detail::Recorded(begin.operator<<(outer))) {
    outer({}, {}, {}, {}, {});  // as in Begin's own, for a debugger
    return {begin.build, Rank<1>()};
}

}  // namespace detail
}  // namespace movenext

#endif
