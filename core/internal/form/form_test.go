package form

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
)

func TestShortTextsFillBuffers(t *testing.T) {
	for _, test := range []struct{ typ, count, values, want string }{
		{"int", "3", "", "[0,0,0]"},
		{"int", "5", "1, -2", "[1,-2,1,-2,1]"},
		{"int", "", "[1, 2]\n3\t4,", "[1,2,3,4]"},
		{"short", "5", "9, 4, 2, ...", "[9,4,2,0,-2]"},
		{"uchar", "4", "250 253…", "[250,253,0,3]"},
		{"ulong", "3", "9007199254740993, 9007199254740994, ...", `["9007199254740993","9007199254740994","9007199254740995"]`},
		{"float", "4", "0, 0.25...", "[0,0.25,0.5,0.75]"},
		{"half", "2", "inf nan", `["inf","nan"]`},
	} {
		l, err := (&Form{Args: []Argument{{Buffer, test.typ, test.count, test.values}}}).Launch()
		if err != nil {
			t.Fatalf("%v: %v", test, err)
		}
		got, _ := json.Marshal(&launch.Contents{Type: l.Args[0].Type, Data: l.Args[0].Data})
		if !strings.HasSuffix(string(got), ":"+test.want+"}") {
			t.Errorf("%v: got %s", test, got)
		}
	}
}

func TestNoiseVariesWithinARunAndNotBetweenRuns(t *testing.T) {
	first, _ := fill(launch.UChar, 8, "random")
	second, _ := fill(launch.UChar, 8, "Random")
	if !cmp.Equal(first, second) || cmp.Equal(first[:4], first[4:]) {
		t.Errorf("got %v and %v", first, second)
	}
}

func TestAFaultNamesItsField(t *testing.T) {
	one := func(a Argument) Form { return Form{Args: []Argument{a}} }
	for want, f := range map[string]Form{
		`global: "-4" is not a whole number`:         {Global: "8 x -4"},
		"global: a comma starts another size":        {Global: "1,024"},
		`local: "0" is not`:                          {Local: "0"},
		"args[0].values: 300 does not fit in uchar":  one(Argument{Buffer, "uchar", "4", "300"}),
		"args[0].count: is 1, but 2 values":          one(Argument{Buffer, "int", "1", "1 2"}),
		`args[0].values: "..." needs two values`:     one(Argument{Buffer, "int", "4", "1..."}),
		"args[0].count: give the number of elements": one(Argument{Buffer, "int", "", "random"}),
		"args[0].count: a launch's buffers may hold": one(Argument{Buffer, "long", "4000000000", ""}),
		"args[0].count: give the bytes":              one(Argument{Kind: Local}),
		"args[0].values: give a value":               one(Argument{Value, "int", "", " "}),
		"args[0].type: there is no type":             one(Argument{Value, "bool", "", "1"}),
	} {
		if _, err := f.Launch(); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

func TestAProposalFitsItsKernel(t *testing.T) {
	k := &program.Kernel{RequiredGroupSize: [3]int{6, 2, 1}, Params: []program.Param{
		{Name: "output", TypeName: "float3*", Space: program.GlobalSpace},
		{Name: "table", TypeName: "struct entry*", Space: program.ConstantSpace},
		{Name: "tile", TypeName: "short*", Space: program.LocalSpace},
		{Name: "width", TypeName: "uint", Size: 4},
		{Name: "scale", TypeName: "float3", Size: 16},
		{Name: "odd", TypeName: "struct odd", Size: 3},
	}}
	got := Propose(k, 1)
	want := Form{Global: "12 × 8", Args: []Argument{
		{Buffer, "float", "384", ""}, {Buffer, "int", "96", "0, 1, ..."}, {Local, "", "192", ""},
		{Value, "uint", "", "12"}, {Value, "float", "", "2, 2, 2"}, {Value, "uchar", "", "2, 2, 2"},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
	l, wrong := got.Launch()
	if wrong != nil {
		t.Fatal(wrong)
	}
	if _, err := l.Check(k); err != nil {
		t.Error(err)
	}
}

func TestAnAtomicHasTheTypeThatItHolds(t *testing.T) {
	if element, lanes, known := ElementOf("atomic_float*"); element.String() != "float" || lanes != 1 || !known {
		t.Errorf("got %v, %d, %v", element, lanes, known)
	}
}
