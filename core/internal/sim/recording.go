package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// A run is deterministic, so any moment of it can be had again: put back an earlier checkpoint, and run on.
//
// A recording runs once to the end, and leaves a checkpoint every few thousand steps. When those
// grow too many or too large it drops every other one, and doubles the interval. So its memory grows with the pages
// that the run writes, and not with its steps.
//
// The longer the run, the further a moment then lies from its checkpoint. So a replay adds a few more on its way, ever
// closer to where it is going. The first step back may take a while, and those after it are quick.

const (
	firstInterval  = 1 << 12
	maxCheckpoints = 512
	// maxSavedBytes bounds the checkpoints, beyond two copies of each page that is written.
	maxSavedBytes = 64 << 20
	// Each nearby checkpoint is nearbyRatio times closer to the goal than the one before, down to closestCheckpoint steps.
	closestCheckpoint = 256
	maxNearby         = 8
	nearbyRatio       = 8
)

// Recording is a run of a kernel, or of one shader of a draw, that can be played again from any step.
type Recording struct {
	*Start
	// The steps go from First to just before End. A vertex shader's come before a pixel shader's.
	First, End int64
	// Groups counts those that have started.
	Groups int
	// Fault is the one that ended the run, or nil.
	Fault *Fault
	// Picture has the size and the Threads of a pixel shader's.
	Picture *draw.Result

	d *dispatch
	// resume runs on from the checkpoint that d has been given.
	resume      func(*checkpoint)
	checkpoints []*checkpoint
	journal     journal
	written     writtenBytes
	interval    int64
	// threadBytes is the size of the checkpoints' threads.
	threadBytes int
	// quads is what the next checkpoint's is.
	quads int

	// replay is nil in the first run.
	replay *replay
	// nearby lists those checkpoints, the oldest first.
	nearby []*checkpoint
}

// Record runs a launch, or a draw for the sake of the shader that l.Kernel names. A fault in the code is no error.
func Record(p *program.Program, l *launch.Launch) (*Recording, error) {
	if l.Draw != nil {
		return recordDraw(p, l)
	}
	r, err := recordKernel(p, l, blameOverruns)
	if err == nil && r.d.overruns.mayBePadding && runIfOnlyPadding(p, l, Options{}) != nil {
		return recordKernel(p, l, tolerateOverruns)
	}
	return r, err
}

func newRecording(d *dispatch) *Recording {
	r := &Recording{d: d, interval: firstInterval, journal: journal{blocks: map[*launch.Block][]*page{}}}
	r.written = writtenBytes{&r.journal, map[*launch.Block]area{}}
	d.recording, d.Listeners = r, []Listener{recordingListener{r}}
	return r
}

func recordKernel(p *program.Program, l *launch.Launch, mode overrunMode) (*Recording, error) {
	d, err := newDispatch(p, l, &launch.Memory{})
	if err != nil {
		return nil, err
	}
	d.configure(Options{}, mode)
	r := newRecording(d)
	r.resume = func(*checkpoint) { _ = catchFault(d.runGroups) }
	r.Fault = d.runKernel()
	// The log would grow with each replay.
	d.printLog = printLog{}
	return r, r.finish()
}

func recordDraw(p *program.Program, l *launch.Launch) (*Recording, error) {
	e, err := newEngine(p, l, Options{})
	if err != nil {
		return nil, err
	}
	// What follows the shader is left out.
	if i := slices.IndexFunc(e.plan.Shaders, func(s draw.Shader) bool { return s.Name == l.Kernel }); i >= 0 {
		e.plan.Shaders = e.plan.Shaders[:i+1]
	}
	e.plan.KeepThreads = true
	kind := e.plan.Last().Kind
	r := newRecording(e.stages[kind])
	shaders := &recordedShaders{engine: e, recording: r}
	// A replay meets no error but the one that the first run did.
	r.resume = func(c *checkpoint) {
		e.steps, shaders.quads = c.step, c.quads
		if kind == program.Pixel {
			_ = draw.Reshade(l.Draw, e.stages[kind].shader.Raster, shaders.vertices, c.quads, shaders)
		} else {
			_, _ = draw.Run(l.Draw, e.plan, e)
		}
	}
	result, err := draw.Run(l.Draw, e.plan, shaders)
	r.Fault, _ = errors.AsType[*Fault](err)
	if err != nil && r.Fault == nil {
		return nil, err
	}
	r.Picture = &draw.Result{Width: result.Width, Height: result.Height, Threads: result.Threads}
	return r, r.finish()
}

// recordedShaders notes what it takes to start a picture in its middle.
type recordedShaders struct {
	*engine
	recording *Recording
	vertices  []draw.Vertex
	// quads counts those of the batches so far.
	quads int
}

func (s *recordedShaders) Vertices(attributes [][]launch.Vec) (_ []draw.Vertex, err error) {
	s.vertices, err = s.engine.Vertices(attributes)
	return s.vertices, err
}

func (s *recordedShaders) Pixels(triangle *draw.Triangle, quads []draw.Quad) error {
	s.recording.quads = s.quads
	s.quads += len(quads)
	return s.engine.Pixels(triangle, quads)
}

// finish closes the last stretch with a checkpoint that is never restored.
func (r *Recording) finish() error {
	d := r.d
	r.End, r.Groups = d.steps, d.groups
	if r.End == r.First {
		if r.Fault != nil {
			return fmt.Errorf("no instruction of %s runs, after a fault %w", d.kernel.Name, r.Fault)
		}
		return fmt.Errorf("no thread of %s runs", d.kernel.Name)
	}
	if r.checkpoints[len(r.checkpoints)-1].step < r.End {
		r.journal.commit(r.End)
		r.checkpoints = append(r.checkpoints, &checkpoint{step: r.End})
	}
	return nil
}

// offerCheckpoint takes one if it is due. It may be called when nothing is recorded.
func (r *Recording) offerCheckpoint() {
	switch {
	case r == nil:
	case r.replay != nil:
		r.addNearby()
	case len(r.checkpoints) == 0 || r.d.steps-r.checkpoints[len(r.checkpoints)-1].step >= r.interval:
		r.addCheckpoint()
	}
}

func (r *Recording) save() *checkpoint {
	c, copiedBytes := r.d.save()
	c.quads = r.quads
	r.threadBytes += copiedBytes
	r.journal.commit(c.step)
	return c
}

func (r *Recording) addCheckpoint() {
	if !r.d.canSave() {
		return
	}
	c := r.save()
	c.ran = &activity{firstGroup: c.group.serial, lastGroup: c.group.serial}
	r.checkpoints = append(r.checkpoints, c)
	if len(r.checkpoints) > maxCheckpoints || r.SavedBytes() > maxSavedBytes+2*r.journal.pageBytes {
		r.interval *= 2
		r.drop(func(i int) bool { return i%2 == 1 })
	}
}

// SavedBytes is about what the checkpoints take.
func (r *Recording) SavedBytes() int { return r.threadBytes + r.journal.heldBytes }

// drop forgets some checkpoints, but never the first or the last.
func (r *Recording) drop(isDropped func(i int) bool) {
	var kept []*checkpoint
	var steps []int64
	threads := map[*savedThread]bool{}
	for i, c := range r.checkpoints {
		if 0 < i && i < len(r.checkpoints)-1 && isDropped(i) {
			before := kept[len(kept)-1]
			before.ran = before.ran.followedBy(c.ran)
			continue
		}
		kept, steps = append(kept, c), append(steps, c.step)
		for _, t := range c.threads {
			threads[t] = true
		}
	}
	r.checkpoints, r.threadBytes = kept, 0
	for t := range threads {
		r.threadBytes += t.size()
	}
	r.journal.keepOnly(steps)
}

// beforeWrite tells the journal of a write.
func (r *Recording) beforeWrite(t *thread, block *launch.Block, offset, size int) {
	whole, start := t.areaOf(block)
	r.journal.beforeWrite(whole, start+offset, size)
}

// areaOf finds where a block starts in its area, since it may be a view of a part.
func (t *thread) areaOf(block *launch.Block) (whole area, start int) {
	whole = area{Block: cmp.Or(t.memory.Near(block.Base), block)}
	for _, shadowed := range [...]*area{&t.local, &t.scratch, &t.secondScratch, &t.private} {
		if shadowed.Block == whole.Block {
			whole = *shadowed
		}
	}
	return whole, int(block.Base - whole.Base)
}

// recordingListener is the recording as a [Listener].
type recordingListener struct{ *Recording }

func (r recordingListener) Start(start *Start) { r.Recording.Start, r.First = start, r.d.steps }

func (recordingListener) StartGroup([3]int) {}

func (recordingListener) Sync(*Sync) {}

func (r recordingListener) Issue(e *Issue) {
	if r.replay != nil {
		r.replay.issue(e)
		return
	}
	t, ran := e.Thread.t, r.checkpoints[len(r.checkpoints)-1].ran
	ran.lastGroup = t.group.serial
	ran.threads.add(t.index)
	ran.instructions.add(e.Index)
}

func (r recordingListener) Access(a *Access) {
	if a.Kind != Load && (a.Space == Local || a.Space == Private) {
		whole, start := a.Issue.Thread.t.areaOf(a.Block)
		r.written.mark(whole.Block, start+a.Offset, a.Size)
	}
	if r.replay != nil && r.replay.Access != nil && a.Issue.Step >= r.replay.from {
		r.replay.Access(a)
	}
}
