package tuned

import (
	"path"
	"slices"
	"testing"
)

func TestAThirdOfEachFamilyIsHeldOut(t *testing.T) {
	all, heldOut := map[string]int{}, map[string]int{}
	for _, k := range All() {
		all[k.Family]++
		if k.HeldOut {
			heldOut[k.Family]++
		}
	}
	for family, count := range all {
		if 3*heldOut[family] != count {
			t.Errorf("%d of the %d kernels of %s are held out", heldOut[family], count, family)
		}
	}
}

func TestEachFileHasALaunch(t *testing.T) {
	files, err := kernelFiles.ReadDir("kernels")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		isListed := slices.ContainsFunc(All(), func(k Kernel) bool { return k.Name+".cl" == path.Base(file.Name()) })
		if !isListed {
			t.Errorf("no family lists %s", file.Name())
		}
	}
}
