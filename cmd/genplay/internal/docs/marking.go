package docs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/language"
	"github.com/genplay-dev/genplay/core/option"
	"github.com/genplay-dev/genplay/core/panels"
	"github.com/genplay-dev/genplay/core/panels/runner"
)

// demoMark is the second word after a demo's fence. GitHub reads only the first, the language.
const demoMark = "demo"

// marking is what the words after a demo's fence say.
type marking struct {
	core.Options
	panels.View
	Language *language.Language
	// Others is the value of options=, as it was written.
	Others string
	// Launch is JSON, for the playground to run.
	Launch string
	// Pause, if not empty, is where the demo opens in the debugger.
	Pause string
	// Panels, with commas between them, and Checks are for the playground to open with.
	Panels, Checks string
	// Headers is the value of headers=, as it was written, and headers what that says.
	Headers string
	headers map[string]string
}

// readMarking reads the language, the mark, and options as NAME=VALUE. The element refuses the same faults in its
// attributes: see problemOf in web/src/embed/demo.ts.
func readMarking(words []string) (m marking, err error) {
	m.Language = language.Named(words[0])
	if m.Language == nil {
		names := language.Names()
		last := len(names) - 1
		known := strings.Join(names[:last], ", ") + " or " + names[last]
		return m, fmt.Errorf("a demo is written in %s, and not in %s", known, words[0])
	}
	var simd string
	options := map[string]*string{
		"target": &m.Target, "simd": &simd, "kernel": &m.Kernel, "options": &m.Others, "show": &m.Show, "passes": &m.Passes,
		"launch": &m.Launch, "headers": &m.Headers, "pause": &m.Pause, "panels": &m.Panels, "checks": &m.Checks,
	}
	for _, word := range words[2:] {
		name, value, _ := strings.Cut(word, "=")
		if options[name] == nil || value == "" {
			const known = "target=, simd=, kernel=, options=, show=, passes=, launch=, headers=, pause=, panels= and checks="
			return m, fmt.Errorf("%q is not an option: a demo takes %s", word, known)
		}
		*options[name] = strings.Trim(value, `"'`)
	}
	if m.Launch != "" && !json.Valid([]byte(m.Launch)) {
		return m, fmt.Errorf("launch= takes JSON without spaces, and not %.40q", m.Launch)
	}
	if key, found := repeatedKey(json.NewDecoder(strings.NewReader(m.Launch))); found {
		return m, fmt.Errorf("launch= gives the key %.40q twice", key)
	}
	if m.Headers != "" && json.Unmarshal([]byte(m.Headers), &m.headers) != nil {
		const example = `{"a.h":"#define\u0020N\u00204"}`
		return m, fmt.Errorf("headers= takes JSON without spaces, such as %s, and not %.40q", example, m.Headers)
	}
	if err := runner.CheckPause(cmp.Or(m.Pause, "0")); err != nil {
		return m, err
	}
	if isList, _ := regexp.MatchString(`^([a-z]+(,[a-z]+)*)?$`, m.Panels); !isList {
		return m, fmt.Errorf("panels= takes names with commas between them, such as profile,run, and not %.40q", m.Panels)
	}
	if m.Checks != "" && m.Checks != "all" && m.Checks != "none" {
		return m, fmt.Errorf("checks= takes all or none, and not %.40q", m.Checks)
	}
	m.Target = cmp.Or(m.Target, core.DefaultTarget)
	m.SIMD, err = strconv.Atoi(cmp.Or(simd, "0"))
	if err != nil {
		return m, fmt.Errorf("simd takes a number, and not %q", simd)
	}
	err = option.ReadWord(m.Others, &m.Options)
	return m, err
}

// repeatedKey searches the next value of some valid JSON. The page would keep the key's last value in silence.
func repeatedKey(decoder *json.Decoder) (key string, found bool) {
	decoder.UseNumber()
	opening, _ := decoder.Token()
	if opening != json.Delim('{') && opening != json.Delim('[') {
		return "", false
	}
	seen := map[json.Token]bool{}
	for decoder.More() {
		if opening == json.Delim('{') {
			name, _ := decoder.Token()
			if seen[name] {
				return fmt.Sprint(name), true
			}
			seen[name] = true
		}
		if key, found := repeatedKey(decoder); found {
			return key, true
		}
	}
	_, _ = decoder.Token() // the closing bracket
	return "", false
}
