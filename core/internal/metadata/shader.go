package metadata

import (
	"fmt"
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/outline"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// stageItems shows the state that a driver sets beside a graphics shader's code.
func stageItems(s *program.Stage) []*outline.Item {
	return []*outline.Item{
		leaf("stage", string(s.Kind)),
		list("registers", s.UsedArguments(), func(_ int, a program.StageArgument) *outline.Item {
			return row(a.Name, s.Register(a),
				map[string]any{"name": a.Name, "register": s.Register(a), "address": a.Address, "varying": a.Varying})
		}),
		list("pushedConstants", s.Pushed, func(_ int, r program.PushedRange) *outline.Item {
			to := s.Register(program.StageArgument{Address: s.RegisterBytes*s.ConstantStart + r.At})
			name := program.Resource{Kind: program.ConstantBuffer, Number: r.Buffer}.String()
			switch r.Buffer {
			case program.RuntimeValues:
				name = "runtime values"
			case program.Literals:
				name = "literals"
			}
			return row(name, fmt.Sprintf("%d bytes at %d, to %s", r.Size, r.Offset, to),
				map[string]any{"buffer": r.Buffer, "offset": r.Offset, "size": r.Size, "register": to})
		}),
		list("gatherMap", s.GatherMap, func(i int, g program.GatherEntry) *outline.Item {
			return row(strconv.Itoa(i), fmt.Sprintf("buffer %d, row %d, mask %04b", g.Buffer, g.Row, g.Mask),
				map[string]any{"buffer": g.Buffer, "row": g.Row, "mask": g.Mask})
		}),
		list("resources", s.Resources, func(_ int, r program.Resource) *outline.Item {
			return row(strconv.Itoa(r.Index), r.String(),
				map[string]any{"index": r.Index, "kind": r.Kind.String(), "number": r.Number})
		}),
		list("outputSlots", s.OutputEntry, func(i int, slot program.Varying) *outline.Item {
			name := "attribute " + strconv.Itoa(int(slot))
			if slot < 0 {
				name = [...]string{"header", "position", "clip distances 0 to 3", "clip distances 4 to 7"}[program.Header-slot]
			}
			return row(strconv.Itoa(i), name, name)
		}),
	}
}
