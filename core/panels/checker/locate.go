package checker

import (
	"encoding/json"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/locate"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
)

type locateRequest struct {
	core.Options
	// Source is IR, with full debug info if its front end can give that.
	Source string `json:"source"`
}

// located has one of its members.
type located struct {
	// Values is JSON for the runner, which the page passes on unread.
	Values  string `json:"values,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// Locate says where a kernel's code has the values of its source, in the form that [Call] answers in.
func Locate(requestJSON []byte) []byte {
	values, err := locateValues(requestJSON)
	reply := located{Values: string(values)}
	if err != nil {
		reply.Problem = err.Error()
	}
	// Strings always marshal.
	text, _ := json.Marshal(map[string]located{"answer": reply})
	return text
}

func locateValues(requestJSON []byte) ([]byte, error) {
	var r locateRequest
	if err := json.Unmarshal(requestJSON, &r); err != nil {
		return nil, err
	}
	options, err := pipeline.Request(r.Options).Options()
	if err != nil {
		return nil, err
	}
	values, fault := locate.Values(r.Source, options)
	if fault != nil {
		return nil, fault
	}
	return json.Marshal(values)
}
