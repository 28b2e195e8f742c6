package clang

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/genplay-dev/genplay/core"
)

// Each header also has a function named spare, which nothing calls.
var prunings = []struct {
	name, header, source, options string
	isPruned                      bool
}{
	{
		name: "warnings keep their places, and the source its uncalled functions", isPruned: true,
		header: "#define KERNEL __kernel\nint f(int x) { x == 1; return x; }",
		source: "\r\nint own(int x) { x == 2; return x; }\r\nKERNEL void k(global int *p) { *p = f(*p); }",
	},
	{
		name: "an address is taken", isPruned: true,
		header: "#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable\nint f(int x) { return x; }",
		source: "\nkernel void k(global long *p) { *p = (long)&f; }",
	},
	{name: "no kernel", source: "\nint own(void) { return 1; }"},
	{name: "a kernel in the header", header: "kernel void h() {}", source: "\nkernel void k() {}", options: "-w"},
	{name: "a kernel before the empty line", source: "kernel void\n\nj() {}\nkernel void k() {}"},
	{name: "a test of the keyword", header: "#ifdef __kernel\n#define k j\n#endif", source: "\nkernel void k() {}"},
	{name: "the empty line in a comment", source: "/*\n\n*/ kernel void k() {}"},
	{name: "an error", header: "int f(void) { return m; }", source: "\nkernel void k() { n; }"},
	{name: "more warnings", source: "\nkernel void k() {}", options: "-Wall"},
	{name: "a function without a body", header: "int f(void);", source: "\nkernel void k(global int *p) { *p = f(); }"},
	{
		name: "an overloaded one", header: "__attribute__((overloadable)) int f(int);", options: "-w",
		source: "\nkernel void k(global int *p) { *p = f(1); }",
	},
}

func TestPruningDropsOnlyWhatAHeaderHasToSpare(t *testing.T) {
	for _, name := range []string{"clang-14", "clang-19"} {
		t.Run(name, func(t *testing.T) {
			useClang(t, name)
			for _, row := range prunings {
				dir := t.TempDir()
				header := row.header + "\nint spare(int x) { return x + 1; }\n"
				if err := os.WriteFile(filepath.Join(dir, "h.h"), []byte(header), 0o600); err != nil {
					t.Fatal(err)
				}
				job, err := NewJob(core.Options{
					Original: "#include \"h.h\"\n" + row.source, CLOptions: "-cl-std=CL1.2 " + row.options,
				})
				if err != nil {
					t.Fatal(err)
				}
				got, gotErr := job.Run(dir)
				want, wantErr := job.Whole().Run(dir)
				if gotErr != nil || wantErr != nil {
					t.Fatalf("%s: %v, %v", row.name, gotErr, wantErr)
				}
				if !row.isPruned {
					if diff := cmp.Diff(want, got); diff != "" {
						t.Errorf("%s: %s", row.name, diff)
					}
					continue
				}
				if diff := cmp.Diff(want.Diagnostics, got.Diagnostics); diff != "" {
					t.Errorf("%s: %s", row.name, diff)
				}
				// f may be gone because it was inlined.
				lost := slices.DeleteFunc(defined(want.IR), func(f string) bool {
					return slices.Contains(defined(got.IR), f) || f == "f" && !strings.Contains(got.IR, "@f")
				})
				if !slices.Equal(lost, []string{"spare"}) {
					t.Errorf("%s: the IR lost %v, want only spare", row.name, lost)
				}
			}
		})
	}
}

// useClang makes a release the only clang on PATH.
func useClang(t *testing.T, name string) {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(name, "is missing")
	}
	bin := t.TempDir()
	if err := os.Symlink(path, filepath.Join(bin, "clang")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
}

func defined(ir string) (names []string) {
	for _, match := range regexp.MustCompile(`(?m)^define .*?@(\w+)`).FindAllStringSubmatch(ir, -1) {
		names = append(names, match[1])
	}
	return names
}
