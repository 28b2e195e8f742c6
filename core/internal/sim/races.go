package sim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
)

// RaceFinder is a [Listener] that finds the data races which machine code can show: those between hardware threads.
//
// A compiler may rely on what the hardware does, so this is more lenient than the language. A barrier within a
// sub-group leaves no instruction, so the channels of a thread count as one. A fence that the hardware does not need
// may be gone, so a barrier orders all memory. And a load for a whole thread may have been widened, so only its
// first dword counts.
type RaceFinder struct {
	// MaxHistoryBytes bounds what it remembers. Beyond that it stops, and sets Overflowed.
	MaxHistoryBytes int
	Overflowed      bool

	start    *Start
	detector *check.Detector
	regions  map[*launch.Block]*check.Region
	group    int
	// gatherings has the coming opening of each barrier, and arrivedAt the one that each thread waits for.
	gatherings [maxBarriers]*check.Gathering
	arrivedAt  [][maxBarriers]*check.Gathering
	// retries says that the kernel has done a compare-and-exchange, whose loop starts with a plain read.
	retries bool
	races   []race
}

// OverflowWarning is for a run after which Overflowed is set.
const OverflowWarning = "the checks stopped early, and may have missed a race: the kernel touches too much memory"

// race is two accesses, of which the first is by the later instruction.
type race struct {
	parties [2]party
	memory  string
	offset  int
	// readsAtomic says that one is a plain read, and the other an atomic.
	readsAtomic bool
}

type party struct {
	index, group, thread int
	operation            check.Operation
	// step is 0 for the access that came first.
	step int64
}

func (p party) who() check.Who {
	return check.Who{Group: p.group, Item: -1, Thread: p.thread, Instruction: p.index, Step: p.step}
}

// Start implements [Listener].
func (f *RaceFinder) Start(start *Start) {
	*f = RaceFinder{
		MaxHistoryBytes: f.MaxHistoryBytes, start: start, detector: check.NewDetector(start.Threads), group: -1,
		regions: map[*launch.Block]*check.Region{}, arrivedAt: make([][maxBarriers]*check.Gathering, start.Threads),
	}
}

// StartGroup implements [Listener].
func (f *RaceFinder) StartGroup([3]int) {
	f.group++
	f.detector.StartGroup(f.group)
	clear(f.gatherings[:])
}

// Issue implements [Listener].
func (f *RaceFinder) Issue(*Issue) {}

// Sync implements [Listener].
func (f *RaceFinder) Sync(s *Sync) {
	thread := s.Issue.Thread.Index()
	switch s.Kind {
	case Fence:
		f.detector.FenceAll(thread)
	case BarrierArrive:
		if f.gatherings[s.Barrier] == nil {
			f.gatherings[s.Barrier] = &check.Gathering{}
		}
		f.detector.FenceAll(thread)
		f.detector.Arrive(f.gatherings[s.Barrier], thread)
		f.arrivedAt[thread][s.Barrier] = f.gatherings[s.Barrier]
	case BarrierOpen:
		f.gatherings[s.Barrier] = nil
	case BarrierLeave:
		f.detector.LeaveLater(f.arrivedAt[thread][s.Barrier], thread)
	}
}

// Access implements [Listener].
func (f *RaceFinder) Access(a *Access) {
	f.Overflowed = f.detector.HeldBytes() > f.MaxHistoryBytes
	if a.Space != Global && a.Space != Local || a.Block.ReadOnly || f.Overflowed {
		return
	}
	thread := a.Issue.Thread.Index()
	access := check.Access{Offset: a.Offset, Size: a.Size, Member: thread, Owner: thread, Site: uint32(a.Issue.Index)}
	switch {
	case a.Kind == Store:
		access.Operation, access.Before, access.After = check.Write, a.Before, a.Block.Data[a.Offset:][:a.Size]
	case a.Kind == Atomic:
		access.Operation = check.AtomicWrite
		f.detector.Synchronize(f.regionOf(a), thread, true, true)
		operation := a.Issue.Request.Atomic
		f.retries = f.retries || operation == gen.AtomicCompareExchange || operation == gen.AtomicFCompareExchange
	case a.Channel < 0:
		access.Size = min(a.Size, 4)
	}
	access.Size = min(access.Size, len(a.Block.Data)-a.Offset)
	earlier := f.detector.Observe(f.regionOf(a), &access)
	if earlier == nil || len(f.races) == check.MaxFindings {
		return
	}
	found := race{offset: earlier.Offset, memory: a.Block.Name, parties: [2]party{
		{a.Issue.Index, f.group, thread, access.Operation, a.Issue.Step},
		{int(earlier.Site), earlier.Group, earlier.Member, earlier.Operation, 0},
	}}
	slices.SortStableFunc(found.parties[:], func(a, b party) int { return cmp.Compare(b.index, a.index) })
	found.readsAtomic = access.Operation != check.Write && earlier.Operation != check.Write
	isKnown := slices.ContainsFunc(f.races, func(r race) bool {
		return r.parties[0].index == found.parties[0].index && r.parties[1].index == found.parties[1].index
	})
	if !isKnown {
		f.races = append(f.races, found)
	}
}

func (f *RaceFinder) regionOf(a *Access) *check.Region {
	// Two arguments may be views of one buffer, with blocks of their own. Those are left unrelated.
	region := f.regions[a.Block]
	if region == nil {
		space := check.Global
		if a.Space == Local {
			space = check.Local
		}
		region = check.NewRegion(space, len(a.Block.Data))
		f.regions[a.Block] = region
	}
	return region
}

// Findings lists the races, and the fault that ended the run if it is a bug of a kind that checks find. The fault may
// be nil. lineOf gives the source line of an instruction, or 0.
func (f *RaceFinder) Findings(fault *Fault, lineOf func(index int) int) []check.Finding {
	findings := []check.Finding{}
	for _, r := range f.races {
		line, other := lineOf(r.parties[0].index), lineOf(r.parties[1].index)
		isKnown := line > 0 && slices.ContainsFunc(findings, func(known check.Finding) bool {
			return known.Line == line && known.OtherLine == other
		})
		if isKnown || r.readsAtomic && f.retries {
			continue
		}
		findings = append(findings, check.Finding{
			Kind: check.Race, Line: line, OtherLine: other, Note: "nothing orders the two",
			Who: r.parties[0].who(), OtherWho: r.parties[1].who(),
			Message: fmt.Sprintf("data race on byte %d of %s: %s, and %s",
				r.offset, r.memory, f.spell(r.parties[0], line), f.spell(r.parties[1], other)),
		})
	}
	if kind := findingKind(fault); kind != "" {
		findings = append(findings, check.Finding{Kind: kind, Line: lineOf(fault.Index), Message: fault.Message})
	}
	check.Sort(findings)
	return findings
}

func (f *RaceFinder) spell(p party, line int) string {
	groups := f.start.Range.Groups()
	group := []int{p.group % groups[0], p.group / groups[0] % groups[1], p.group / groups[0] / groups[1]}
	where := fmt.Sprintf("at byte %d of the code", f.start.Offsets[p.index])
	if line > 0 {
		where = fmt.Sprintf("on line %d", line)
	}
	return fmt.Sprintf("thread %d of work-group %v %s it %s",
		p.thread, group[:f.start.Range.Dimensions], p.operation.Verb(), where)
}

func findingKind(fault *Fault) check.Kind {
	switch {
	case fault == nil:
		return ""
	case fault.Kind == BadAccess && strings.HasPrefix(fault.Message, "out of bounds"):
		return check.OutOfBounds
	case fault.Kind == Undefined:
		return check.Uninitialized
	case fault.Kind == StuckBarrier:
		return check.Barrier
	case fault.Kind == Exception:
		return check.Trap
	}
	return ""
}
