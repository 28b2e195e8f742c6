package runner

import (
	"encoding/json"
	"errors"

	"github.com/genplay-dev/genplay/core/internal/debugger"
	"github.com/genplay-dev/genplay/core/internal/debuginfo"
	"github.com/genplay-dev/genplay/core/internal/form"
)

type recordRequest struct {
	// Program and Origins are as the Run panel's data has them.
	Program string    `json:"program"`
	Origins []int32   `json:"origins"`
	Launch  form.Form `json:"launch"`
}

// debugRequest moves about in the run that was recorded last.
type debugRequest struct {
	Move debugger.Move `json:"move"`
	View debugger.View `json:"view"`
	// Values is what the compiler has said of the source's, which the page passes on unread. It is sent only once.
	Values string `json:"values,omitempty"`
}

// recorded is kept as listings are.
var recorded *debugger.Debugger

func record(r recordRequest) (*debugger.Outline, error) {
	recorded = nil
	d, err := newDebugger(r)
	if err != nil {
		return nil, err
	}
	recorded = d
	outline := d.Outline()
	return &outline, nil
}

func newDebugger(r recordRequest) (*debugger.Debugger, error) {
	runnable, l, err := readRun(r.Program, &r.Launch)
	if err != nil {
		return nil, err
	}
	if l.Draw != nil {
		if err := checkPictureSize(l.Draw); err != nil {
			return nil, err
		}
		l.Kernel = runnable.Kernel
	}
	d, err := debugger.New(&runnable.Program, l, r.Origins)
	if err != nil {
		return nil, form.Blame(err)
	}
	return d, nil
}

func debug(r debugRequest) (*debugger.Moment, error) {
	if recorded == nil {
		return nil, errors.New("no run is recorded")
	}
	if r.Values != "" {
		var values debuginfo.Values
		if err := json.Unmarshal([]byte(r.Values), &values); err != nil {
			return nil, err
		}
		if err := recorded.Watch(&values); err != nil {
			return nil, err
		}
	}
	return recorded.Go(r.Move, r.View)
}
