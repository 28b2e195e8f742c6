package option_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/option"
)

func TestBuildOptionsAreReadAsTheDriverReadsThem(t *testing.T) {
	// Each gives its effects, with "|" between them. The macros are those that ocloc 26.27 defines.
	for text, want := range map[string]string{
		`-D A="a b" -DB="c" -D C=\"s\" -D "E=1 + 2"`: `-DA=a b|-DB=c|-DC="s"|-DE=1 + 2`,
		`-DA='x' -DC="\"z y\"" -D  F=`:               `-DA='x'|-DC="z y"|-DF=`,
		"\t-I C:\\include\r\n-Ia\\ b -w\x00":         `-IC:\include|-Ia b|-w`,
		"-cl-opt-disable -ze-opt-level=2 -g":         "OptDisable",
		"-std=CL1.2 -w":                              "-w",
		"-ze-opt-level=0 -cl-mad-enable":             "OptDisable|-cl-mad-enableMadEnable",

		"-igc_opts 'A=1, B=2' -Xfinalizer -nolocalra -ze-opt-256-GRF-per-thread": "forceTotalGRFNum",
		"-cl-intel-reqd-eu-thread-count 4 -ze-exp-register-file-size=128":        "forceTotalGRFNum|RegularGRF",

		"-D":                "error: the build option -D needs a value",
		"-DA=(1 + 2)":       `error: "+" is no build option`,
		`-DA="b`:            `error: the build options have a " that is never closed`,
		"-cl-std=CL2.5":     "error: -cl-std=CL2.5 names no version",
		"-Xclang -load":     "error: there is no build option -Xclang",
		"-Wp,-include,x":    "error: there is no build option -Wp,",
		"-D@flags":          "error: the value of the build option -D cannot start with @",
		"-U @flags":         "error: the value of the build option -U cannot start with @",
		`-I "@flags"`:       "error: the value of the build option -I cannot start with @",
		"-cl-mad-enable=no": "error: there is no build option -cl-mad-enable=no",
	} {
		build, err := option.ParseBuild(text)
		if message, isFault := strings.CutPrefix(want, "error: "); isFault || err != nil {
			if !isFault || err == nil || !strings.HasPrefix(err.Error(), message) {
				t.Errorf("%s: got the error %v, want %s", text, err, want)
			}
			continue
		}
		var effects, words []string
		for _, o := range build.Options {
			words = append(words, o.Words...)
			if o.Clang == "" {
				o.Value = ""
			}
			effects = append(effects, o.Clang+o.Value+o.Sets)
		}
		if got := strings.Join(slices.DeleteFunc(effects, func(e string) bool { return e == "" }), "|"); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
		again, err := option.ParseBuild(option.JoinBuild(words...))
		isSame := func(a, b option.BuildOption) bool { return slices.Equal(a.Words, b.Words) }
		if err != nil || !slices.EqualFunc(again.Options, build.Options, isSame) {
			t.Errorf("%s does not come back from %s", text, option.JoinBuild(words...))
		}
	}
}

func TestBuildOptionsFitInADemosWord(t *testing.T) {
	want := option.Set{CLOptions: "-D A=\"é, `b` 5%\" -DC='x'", FastMath: true}
	var got option.Set
	if word := option.Word(want); option.ReadWord(word, &got) != nil || got != want || strings.ContainsAny(word, " \"'`") {
		t.Errorf("%s comes back as %+v", word, got)
	}
}
