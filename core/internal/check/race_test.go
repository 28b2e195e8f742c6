package check

import "testing"

func TestHistoryGrowsWithTheMemoryAndNotWithTheSteps(t *testing.T) {
	const members = 64
	d, region := NewDetector(members), NewRegion(Global, 4*members)
	d.StartGroup(0)
	afterOneRound := 0
	for round := range 1000 {
		var barrier Gathering
		for who := range members {
			// Each word goes to another member in each round.
			access := Access{Offset: 4 * ((who + round) % members), Size: 4, Member: who, Owner: who}
			access.Before, access.After = []byte{0, 0, 0, 0}, []byte{1, 0, 0, 0}
			for _, access.Operation = range []Operation{Read, Write, AtomicWrite} {
				if conflict := d.Observe(region, &access); conflict != nil {
					t.Fatalf("round %d: %+v", round, conflict)
				}
			}
			d.Fence(who, Global)
			d.Synchronize(region, who, false, true)
			d.Arrive(&barrier, who)
		}
		for who := range members {
			d.Leave(&barrier, who)
		}
		if round == 0 {
			afterOneRound = d.HeldBytes()
		}
	}
	barriersKept := 0
	for g := d.members[0].clock; g != nil; g = g.included {
		barriersKept++
	}
	if d.HeldBytes() != afterOneRound || barriersKept > 2 {
		t.Errorf("it holds %d bytes and %d barriers, and after one round %d bytes", d.HeldBytes(), barriersKept, afterOneRound)
	}
}

func TestAnAccessBetweenTheHalvesOfABarrierIsNotOrdered(t *testing.T) {
	d, region := NewDetector(2), NewRegion(Local, 2)
	d.StartGroup(0)
	write := func(offset int) {
		d.Observe(region, &Access{Operation: Write, Offset: offset, Size: 1, Before: []byte{0}, After: []byte{1}})
	}
	var barrier Gathering
	write(0)
	d.Fence(0, Local)
	d.Arrive(&barrier, 0)
	write(1)
	d.Fence(0, Local)
	d.Arrive(&barrier, 1)
	d.LeaveLater(&barrier, 1)
	for offset, races := range []bool{false, true} {
		if got := d.Observe(region, &Access{Offset: offset, Size: 1, Member: 1, Owner: 1}); (got != nil) != races {
			t.Errorf("byte %d: got %+v", offset, got)
		}
	}
}
