package report

// Profile is where a run spent its time. Its counts are exact. Its cycles are a model's, for one Xe-core that runs
// the whole launch, and no hardware has checked them.
type Profile struct {
	// Cycles is the sum of Parts, and of the lines' cycles.
	Cycles int64      `json:"cycles"`
	Parts  CycleParts `json:"parts"`
	// BytesRead and BytesWritten are those of global memory that messages ask for. An atomic counts in both.
	BytesRead    int64 `json:"bytesRead"`
	BytesWritten int64 `json:"bytesWritten"`
	// Flops counts floating-point arithmetic on enabled channels. A multiply-add is two.
	Flops int64 `json:"flops"`
	Activity
	Roofline  Roofline  `json:"roofline"`
	Occupancy Occupancy `json:"occupancy"`
	// Lines has each source line that ran, in order. Line 0 stands for the code that has none.
	Lines []LineProfile `json:"lines"`
	// Instructions has each instruction that ran, in order.
	Instructions []InstructionProfile `json:"instructions"`
}

// CycleParts splits cycles by what the core spends them on.
type CycleParts struct {
	// Issue is executing instructions, Memory is moving data, and Stall is waiting that other threads do not hide.
	Issue  float64 `json:"issue"`
	Memory float64 `json:"memory"`
	Stall  float64 `json:"stall"`
}

// Activity is what some instructions did, in all threads together.
type Activity struct {
	Executed int64 `json:"executed"`
	// Channels sums those that were enabled, out of ChannelSlots. Instructions that ignore the mask are left out.
	Channels     int64 `json:"channels"`
	ChannelSlots int64 `json:"channelSlots"`
	// Divergent counts the times that a branch sent a thread's channels both ways.
	Divergent int64 `json:"divergent"`
	// Messages counts those that reached global memory. CacheLines sums the 64-byte lines that each touched,
	// and LeastCacheLines those that its bytes would fill if they lay side by side.
	Messages        int64 `json:"messages"`
	CacheLines      int64 `json:"cacheLines"`
	LeastCacheLines int64 `json:"leastCacheLines"`
	// LocalMessages counts those that reached local memory, and BankConflicts sums their extra passes.
	LocalMessages int64 `json:"localMessages"`
	BankConflicts int64 `json:"bankConflicts"`
	// PrivateLines is CacheLines for spills and private variables.
	PrivateLines int64 `json:"privateLines"`
}

// LineProfile is the sum of a source line's instructions.
type LineProfile struct {
	Line   int        `json:"line"`
	Cycles int64      `json:"cycles"`
	Parts  CycleParts `json:"parts"`
	Activity
}

// InstructionProfile is one instruction's share. A stall counts against the instruction that was waited for.
type InstructionProfile struct {
	// Offset is its position in bytes.
	Offset int        `json:"offset"`
	Text   string     `json:"text"`
	Line   int        `json:"line"`
	Cycles float64    `json:"cycles"`
	Parts  CycleParts `json:"parts"`
	Activity
	// Sample is the first of its most wasteful messages to global or local memory, if it sent any.
	Sample *MessageSample `json:"sample,omitempty"`
	// Shader names the one that it belongs to, in a draw.
	Shader string `json:"shader,omitempty"`
}

// MessageSample is the addresses that one message touched.
type MessageSample struct {
	// Local says that they are in local memory. Passes and Least then count passes, and otherwise cache lines.
	Local  bool `json:"local"`
	Passes int  `json:"passes"`
	Least  int  `json:"least"`
	// Atomic says that channels at one address take turns.
	Atomic   bool            `json:"atomic"`
	Accesses []ChannelAccess `json:"accesses"`
}

// ChannelAccess is some contiguous bytes of a message.
type ChannelAccess struct {
	// Channel is -1 if the message is the whole thread's.
	Channel int    `json:"channel"`
	Buffer  string `json:"buffer"`
	// Offset counts from the start of the cache line in which the buffer starts.
	Offset int `json:"offset"`
	Size   int `json:"size"`
}

// Roofline places a run under the two limits of an Xe-core: its arithmetic, and its port to memory.
type Roofline struct {
	// FlopsPerByte and BytesPerCycle count whole cache lines of global memory.
	FlopsPerByte  float64 `json:"flopsPerByte"`
	FlopsPerCycle float64 `json:"flopsPerCycle"`
	BytesPerCycle float64 `json:"bytesPerCycle"`
	// PeakFlopsPerCycle is for multiply-adds of floats, or of halves or matrices if the kernel ran such.
	PeakFlopsPerCycle int `json:"peakFlopsPerCycle"`
	PeakBytesPerCycle int `json:"peakBytesPerCycle"`
}

// Occupancy is how many of a kernel's threads an execution unit can hold, given enough work-groups.
type Occupancy struct {
	// Threads is the mean over an Xe-core's execution units, and Of the most that one holds of any kernel.
	Threads float64 `json:"threads"`
	Of      int     `json:"of"`
	// Limit is "registers", "local memory", "barriers", "work-group size", "patch size" or "none".
	Limit string `json:"limit"`
	// Groups is how many work-groups an Xe-core holds at once, and Launched how many the launch has.
	Groups   int `json:"groups"`
	Launched int `json:"launched"`
	// Stage is set for a shader that has no work-groups: the last of a draw's. Groups and Launched then count threads.
	Stage string `json:"stage,omitempty"`
}
