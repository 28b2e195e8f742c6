package runner

import (
	"errors"

	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/profile"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/report"
)

type profileRequest struct {
	// Program and Origins are as the Run panel's data has them.
	Program string    `json:"program"`
	Origins []int32   `json:"origins"`
	Launch  form.Form `json:"launch"`
}

type profiled struct {
	Profile *report.Profile `json:"profile"`
	// Fault is the message of one that ended the run, and the profile with it.
	Fault string `json:"fault,omitempty"`
}

func profileRun(r profileRequest) (*profiled, error) {
	runnable, l, err := readRun(r.Program, &r.Launch)
	if err != nil {
		return nil, err
	}
	var profiler profile.Profiler
	options := sim.Options{Listeners: []sim.Listener{&profiler}}
	if l.Draw != nil {
		if err := checkPictureSize(l.Draw); err != nil {
			return nil, err
		}
		l.Kernel = runnable.Kernel
		_, err = sim.RunDraw(&runnable.Program, l, options)
	} else {
		_, err = sim.Run(&runnable.Program, l, options)
	}
	fault, faulted := errors.AsType[*sim.Fault](err)
	if err != nil && !faulted {
		return nil, form.Blame(err)
	}
	answer := &profiled{Profile: profiler.Report(func(k *program.Kernel) []int32 {
		if partners, isPartner := runnable.Origins[k.Name]; isPartner {
			return partners
		}
		return r.Origins
	})}
	if faulted {
		answer.Fault = fault.Message
	}
	return answer, nil
}
