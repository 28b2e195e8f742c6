package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/debugger"
	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/paneldata"
)

// Still is the moment at which a demo opens, for a page that is built ahead of time.
type Still struct {
	*debugger.Moment
	run *paneldata.Run
}

// CheckPause refuses what is neither a step nor such as "line:7". web/src/session/pause.ts reads the same.
func CheckPause(pause string) error {
	if isPause, _ := regexp.MatchString(`^(\d{1,15}|line:\d{1,9})$`, pause); !isPause {
		return fmt.Errorf("pause= takes a step, or such as line:7, and not %.40q", pause)
	}
	return nil
}

// Pause runs up to a pause that CheckPause has accepted. output is that of a request for the Run panel, in JSON.
func Pause(output []byte, pause string) (*Still, error) {
	var o struct {
		Launch *form.Form
		Panels struct{ Run paneldata.Run }
	}
	if err := json.Unmarshal(output, &o); err != nil {
		return nil, err
	}
	run := &o.Panels.Run
	if run.Problem != "" {
		return nil, errors.New(run.Problem)
	}
	if o.Launch == nil {
		o.Launch = &run.Proposal
	}
	d, err := newDebugger(recordRequest{run.Program, run.Origins, *o.Launch})
	if err != nil {
		return nil, err
	}
	digits, isLine := strings.CutPrefix(pause, "line:")
	number, _ := strconv.ParseInt(digits, 10, 64)
	move := debugger.Move{Way: debugger.ToStep, Step: number}
	if isLine {
		move = debugger.Move{Way: debugger.ToLine, Line: int32(number)}
	}
	moment, err := d.Go(move, debugger.View{})
	switch last := d.Outline().Last; {
	case err != nil:
		return nil, err
	case move.Step > last:
		return nil, fmt.Errorf("pause=%s is never reached: the run's last step is %d", pause, last)
	case moment.Note != "":
		return nil, fmt.Errorf("pause=%s is never reached: no instruction of that line runs", pause)
	}
	return &Still{moment, run}, nil
}

// AssemblyLine is that of the instruction in the listing, counted from 0, or else -1.
func (s *Still) AssemblyLine() int {
	if s.Index >= len(s.run.Lines) {
		return -1
	}
	return int(s.run.Lines[s.Index])
}

// Instruction is its text, without any comment.
func (s *Still) Instruction() string {
	if s.AssemblyLine() < 0 {
		return ""
	}
	code, _, _ := strings.Cut(strings.Split(s.run.Assembly, "\n")[s.AssemblyLine()], "//")
	return strings.Join(strings.Fields(code), " ")
}

// Where names an instruction by its source line, if it has one.
func (s *Still) Where(index int) string {
	if index < len(s.run.Origins) && s.run.Origins[index] > 0 {
		return fmt.Sprint("line ", s.run.Origins[index])
	}
	return fmt.Sprint("instruction ", index)
}

// Light says whether the instruction has a cell "written" or "read", and is empty if neither.
func (s *Still) Light(row debugger.Row, channel int) string {
	switch {
	case row.Written>>channel&1 != 0:
		return "written"
	case row.Read>>channel&1 != 0:
		return "read"
	}
	return ""
}

// Rows has the operands, and then the flags.
func (s *Still) Rows() []debugger.Row { return slices.Concat(s.Operands, s.Flags) }

// HasScoreboard says whether there are tokens to list, even if none is in flight.
func (s *Still) HasScoreboard() bool { return s.Tokens != nil }
