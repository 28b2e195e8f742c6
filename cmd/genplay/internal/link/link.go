// Package link makes the share links that the page opens.
package link

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"
)

// Session is what a link restores.
type Session struct {
	Source string `json:"source"`
	// Language is empty for LLVM IR.
	Language string `json:"language,omitempty"`
	Target   string `json:"target"`
	SIMD     int    `json:"simd,omitempty"`
	Kernel   string `json:"kernel,omitempty"`
	Calls    string `json:"calls,omitempty"`
}

// To returns the link that opens a session in the page at base. A fragment in base is replaced.
func To(base string, session Session) (string, error) {
	var deflated bytes.Buffer
	deflater, err := flate.NewWriter(&deflated, flate.BestCompression)
	if err != nil {
		return "", err
	}
	encoder := json.NewEncoder(deflater)
	encoder.SetEscapeHTML(false)
	if err := errors.Join(encoder.Encode(session), deflater.Close()); err != nil {
		return "", err
	}
	page, _, _ := strings.Cut(base, "#")
	return page + "#1:" + base64.RawURLEncoding.EncodeToString(deflated.Bytes()), nil
}
