// Package link makes the share links that the page opens.
package link

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/language"
	"github.com/genplay-dev/genplay/core/option"
)

// maxBytes is the most that the page inflates.
const maxBytes = 16 << 20

// Session is what a link restores.
type Session struct {
	Source string `json:"source"`
	// Language is empty for LLVM IR.
	Language string `json:"language,omitempty"`
	Target   string `json:"target"`
	SIMD     int    `json:"simd,omitempty"`
	Kernel   string `json:"kernel,omitempty"`
	// Options has those of the page's Options menu.
	Options core.Options `json:"options,omitzero"`
	// Headers has the text of each file that OpenCL C may include, by its path from the source's directory.
	Headers map[string]string `json:"headers,omitempty"`
	// Launch is as genplay run takes it, and Panels names those to open.
	Launch json.RawMessage `json:"launch,omitempty"`
	Panels []string        `json:"panels,omitempty"`
	Stage  Stage           `json:"stage,omitzero"`
	// Pause is where the Debug panel opens: a step, or such as "line:7".
	Pause string `json:"pause,omitempty"`
	// Checks is "none" to have the Run panel look for no bugs.
	Checks string `json:"checks,omitempty"`
}

// Stage is what the Pipeline panel shows: the stage with this ID, as a diff or whole.
type Stage struct {
	ID    string `json:"id"`
	Whole bool   `json:"whole"`
}

// NewSession puts each option where a link has it.
func NewSession(source string, l *language.Language, o core.Options) Session {
	return Session{
		Source: source, Language: l.InLink(), Target: o.Target, SIMD: o.SIMD, Kernel: o.Kernel, Options: option.ForLink(o),
	}
}

// AddHeader gives the session one more header.
func (s *Session) AddHeader(name, text string) {
	if s.Headers == nil {
		s.Headers = map[string]string{}
	}
	s.Headers[name] = text
}

// To returns the link that opens a session in the page at base. A fragment in base is replaced.
func To(base string, session Session) (string, error) {
	var text, deflated bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(session); err != nil {
		return "", err
	}
	if text.Len() > maxBytes {
		return "", fmt.Errorf("a link holds at most %d MiB, and this one would hold %d bytes", maxBytes>>20, text.Len())
	}
	deflater, err := flate.NewWriter(&deflated, flate.BestCompression)
	if err != nil {
		return "", err
	}
	_, err = text.WriteTo(deflater)
	if err := errors.Join(err, deflater.Close()); err != nil {
		return "", err
	}
	page, _, _ := strings.Cut(base, "#")
	return page + "#1:" + base64.RawURLEncoding.EncodeToString(deflated.Bytes()), nil
}
