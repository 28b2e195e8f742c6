package docs

import (
	"encoding/json"
	"errors"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/language"
	"github.com/genplay-dev/genplay/core/panels"
	"github.com/genplay-dev/genplay/core/panels/runner"
)

// pauseDemo runs a demo that compiles up to its pause, by the requests that the page would make.
func pauseDemo(m marking, source string) (*runner.Still, error) {
	request, err := json.Marshal(struct {
		core.Options
		Source string          `json:"source"`
		Panels []string        `json:"panels"`
		Launch json.RawMessage `json:"launch,omitempty"`
	}{m.Options, source, []string{"run"}, []byte(m.Launch)})
	if err != nil {
		return nil, err
	}
	// The compiler's reply is a response, and the runner's has one as its answer.
	type response struct{ Output json.RawMessage }
	var reply struct {
		response
		Answer response
	}
	if m.Language.Name == language.Gen {
		err = json.Unmarshal(runner.Call("assemble", request), &reply)
		reply.response = reply.Answer
	} else {
		err = json.Unmarshal(new(panels.Session).Call("panels", request), &reply)
	}
	if err != nil || reply.Output == nil {
		return nil, errors.Join(errors.New("the demo cannot be run"), err)
	}
	return runner.Pause(reply.Output, m.Pause)
}
