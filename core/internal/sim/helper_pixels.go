package sim

import "github.com/genplay-dev/genplay/core/internal/gen"

// A helper pixel lies outside its triangle or has been discarded, so an index that is good for every
// pixel that is shown may be out of bounds for it. Its reads then give zeros. Only the code knows
// which pixels it has discarded, so in a shader that discards, the fault waits until the pixel is written.

type strayRead struct {
	channels uint32
	fault    *Fault
}

// accessFor is access on behalf of one lane of a load or a store.
func (t *thread) accessFor(o *op, lane int, address uint64, size int) payload {
	r := &o.request
	memory, err := t.tryAccess(r, address, size, r.Write)
	if err == nil {
		return memory
	}
	channels := uint32(1) << (int(o.Channel) + lane)
	if o.Options.Has(gen.NoMask) {
		channels = t.active
	}
	if channels &= t.covered(); t.quads == nil || r.Write || channels != 0 && !t.shader.Pixel.Discards {
		t.failIf(err)
	}
	for _, earlier := range t.strays {
		channels &^= earlier.channels
	}
	if channels != 0 {
		t.strays = append(t.strays, strayRead{channels, t.fault(BadAccess, "%v", err)})
	}
	return payload{data: make([]byte, size)}
}

// checkStrays raises the first fault of these channels, whose pixels are shown.
func (t *thread) checkStrays(shown uint32) {
	for _, stray := range t.strays {
		if stray.channels&shown != 0 {
			panic(stray.fault)
		}
	}
}
