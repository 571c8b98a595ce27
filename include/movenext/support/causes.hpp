// Every cause of an error, with its message. Add at the end: firmware logs hold the numbers.
#ifndef MOVENEXT_SUPPORT_CAUSES_HPP
#define MOVENEXT_SUPPORT_CAUSES_HPP

// clang-format off
#define MOVENEXT_DETAIL_CAUSES(X) \
    X(None, "no error") \
    X(OutOfMemory, "out of memory: the allocator had no room for a coroutine, or firmware has not yet called SetAllocator") \
    X(AllocatorInUse, "SetAllocator was called while memory from the present allocator is still in use") \
    X(BadFree, "a BufferAllocator was given back a block that it has not handed out: freed twice, or with the wrong size") \
    X(Empty, "the enumerator is empty: it was moved from, or never given a machine") \
    X(Running, "the machine is running: its own body cannot step, dispose, move or clone it") \
    X(DestroyedWhileRunning, "a machine was destroyed while its body was running") \
    X(NoCurrent, "Current() has no value: call MoveNext() first, and read a reference before the end") \
    X(ResetUnsupported, "Reset() is not supported by this enumerator: call its function again, or return an Enumerable") \
    X(MovedAfterStart, "a started machine may point into itself and cannot be moved: move it before the first MoveNext(), or keep it in an Enumerator") \
    X(CopiedAfterStart, "a started machine is copied only by Clone()") \
    X(StrayJump, "break or continue outside a loop: end a coroutine with CO_BREAK") \
    X(JumpOutOfFinally, "break, continue or a Task's Return cannot leave a CO_FINALLY block") \
    X(GotoOutOfTry, "goto entered or left a CO_TRY: use break, continue or CO_BREAK") \
    X(SlotInUse, "a CO_SLOT is still in use by an enclosing CO_USING_IN or CO_FOREACH_IN: list a second slot") \
    X(ThrowInDestructor, "a finally block threw while a destructor disposed its machine: call Dispose() first to catch it") \
    X(BadRange, "Range(start, count) needs a count of zero or more, and a last number that fits an int") \
    X(Exception, "an exception was thrown") \
    X(NoScheduler, "there is no scheduler: it is being destroyed or is gone, or the owner is still being built (start coroutines in Start())") \
    X(OwnerInactive, "the coroutine's owner is inactive or destroyed") \
    X(StartsTooDeep, "StartCoroutine calls are nested past the limit: yield before starting the next, or call SetStartDepthLimit") \
    X(NestedTooDeep, "routines are nested past the limit: look for endless recursion, or call SetNestingLimit") \
    X(WaitIsNaN, "the length of a wait is NaN") \
    X(JoinCycle, "a coroutine waited for itself, directly or through others") \
    X(JoinAcrossSchedulers, "a coroutine waited for one of another scheduler") \
    X(BadTick, "the length of a tick is negative or not finite, or would take a clock past 146 years") \
    X(BadTimeScale, "the time scale is negative or not finite") \
    X(BadFixedStep, "the fixed step is under 10 microseconds or not finite") \
    X(BadMaximumDelta, "the maximum delta is not above zero") \
    X(InsideScheduler, "this cannot be called from inside a tick, or from anything else that the scheduler has called") \
    X(PhaseOutOfOrder, "the phases go: BeginFrame, RunFixedUpdate, RunUpdate, RunAfterUpdate, RunLateUpdate, RunEndOfFrame") \
    X(SchedulerDeletedInside, "a scheduler was destroyed from inside one of its own calls") \
    X(OwnerDeletedInside, "an owner was deleted by code that went on needing it, so a routine's finally blocks could not run: call Destroy(), or delete it as the routine's last act") \
    X(ScopeNotLast, "a CoroutineScope must be the last member of its owner, so that it is destroyed first") \
    X(UnknownName, "no routine is registered under that name") \
    X(DuplicateName, "a routine is already registered under that name") \
    X(WrongArgument, "the argument does not suit the routine that is registered under that name") \
    X(EventDestroyed, "an Event was destroyed while a coroutine waited for it") \
    X(TimedOut, "the wait timed out") \
    X(NothingToWaitFor, "WhenAny was given nothing to wait for") \
    X(OperationFailed, "the AsyncOperation failed") \
    X(OperationEndedTwice, "the AsyncOperation has already been completed or failed") \
    X(NoResult, "there is no result: the operation is not done, or the Task was stopped or ended without CO_YIELD(Return(value))") \
    X(AlreadyTraced, "the scheduler already has a Trace") \
    X(CannotClone, "it cannot be cloned, or put in a snapshot") \
    X(CannotRestore, "the snapshot is of another scheduler, or one of its owners has been destroyed") \
    X(CannotSave, "it cannot be saved") \
    X(BadSave, "the save is damaged, or past a limit") \
    X(SaveOutOfDate, "the save does not match this program") \
    X(NotAdded, "the save names a routine or an object that this program has not added") \
    X(FileError, "a file could not be read or written") \
    X(CollectionChanged, "the container that a CO_FOREACH walks has changed: walk a copy, or use an index") \
    X(OwnerDestroyed, "an owner that a routine refers to by `this` or CO_REF, or to which a WeakRef refers, has been destroyed") \
    X(ChannelClosed, "the Channel is closed or destroyed") \
    X(WaitTooLong, "a wait of a Resumable is longer than half a turn of its clock: wait in parts, or use a wider clock") \
    X(LocalCrossesYield, "a local variable is in scope at a yield, which -fpermissive let through: make it a member, or list it") \
    X(ArgumentInChild, "an argument of CO_CALL is a part of the child, which is destroyed before it is built anew: pass a copy") \
    X(PointsAtListedName, "a listed pointer, iterator, view or lambda refers to another listed name, which moves into the machine: set it after CO_BEGIN") \
    X(ResultInLocal, "Into or Receive was given a variable of the body's own, which is gone at the yield: list it in CO_BEGIN") \
    X(IteratorLeftBehind, "a copy of this iterator has gone on, and a sequence is read once: for std::max_element and its kind, use ToVector") \
    X(FailureNeverRead, "a body threw during a Fill, and its enumerator was destroyed before the next call could throw that: call Fill until it returns 0") \
    X(ChainTooDeep, "more than 1024 operators are nested: use ToVector on a part, or write a coroutine") \
    X(CleanUpCutShort, "a wait in a CO_FINALLY was cut short, and the rest of that block skipped: stop it with StopGracefully or DestroyGracefully first") \
    X(ScopeOfBase, "a routine of a derived class cannot run on its base's CoroutineScope, which outlives that class's members: give the class a scope of its own, as its last member") \
    X(WaitDestroyed, "a CustomYieldInstruction or an AsyncOperation was destroyed while a coroutine waited for it") \
    X(OperationAbandoned, "the worker dropped its last copy of an AsyncOperation without calling Complete or Fail") \
    X(CheckpointLost, "the scheduler was destroyed before a requested checkpoint could run: Tick once more first") \
    X(NoClock, "Tick() with no length needs a clock: call SetClock first") \
    X(ChildChanged, "the expression for a child names another child than when the call began: keep the choice in a member until the call ends") \
    X(ChildInUse, "a routine called its own member while another routine was running that, or called its own caller: make a shared child a global or a reference, so that each caller waits its turn") \
    X(TwoBodies, "a class and its base each have a CO_BEGIN_STEP, and both were stepped: make the base a member, and call it as a child") \
    X(HandOffInChild, "CO_HAND_OFF was used by a child: only the outermost Step can be a handler") \
    X(DestroyedUnstopped, "a Resumable was destroyed inside a CO_TRY, a CO_LOCK or a call of a shared child, too late to clean up: call Stop(routine) first, or Stop(*this) in its destructor") \
    X(CopiedInTry, "a Resumable was copied inside a CO_TRY, a CO_LOCK or a call of a shared child, and both would clean up: move it, for which a class with a destructor needs X(X&&) = default") \
    X(ClassLimit, "more than 63 Resumable classes have children, a CO_TRY, a CO_LOCK or a virtual function, which is the limit on AVR") \
    X(NoElements, "the sequence has no element, or none that matches: use FirstOrDefault, LastOrDefault or a seed, or ask Any first") \
    X(SumOverflows, "the sum does not fit its type: Select a wider type first") \
    X(RefersToLocal, "a routine that is yielded refers, by `this` or CO_REF, to a local or a temporary of the body, which is gone at the yield: list that in CO_BEGIN") \
    X(InWakeHandler, "a wake handler threw, replaced itself or destroyed its scheduler: it may only signal the host's loop")
// clang-format on

#endif
