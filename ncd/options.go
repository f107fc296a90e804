package ncd

const defaultObjectBytes = 256 << 20

// Option changes how a computation is made. Of two that set the same thing, the later wins.
type Option func(*call)

// With sets any option of the HTTP API by its name, such as "separator" or "overhead". A computation refuses one that
// it does not take, and lists those that it does.
func With(name, value string) Option {
	return func(c *call) { c.request.Options[name] = value }
}

// Codec picks the compressor, as NAME or NAME:LEVEL. The default, "mix", is right at any size.
func Codec(name string) Option { return With("codec", name) }

// Formula picks the way in which compressed sizes make a distance. The default is "max".
func Formula(name string) Option { return With("formula", name) }

// Workers bounds the cores that the call uses. The default is runtime.GOMAXPROCS(0).
func Workers(cores int) Option {
	return func(c *call) { c.config.Pool.Workers = max(cores, 1) }
}

// MaxMemory refuses a call that would hold more bytes than this beside its arguments. By default there is no limit, so
// set one for inputs that you do not trust: a small archive can unpack to far more.
func MaxMemory(bytes int64) Option {
	return func(c *call) { c.config.Pool.MemoryBytes = bytes }
}

// MaxObjectSize bounds one input, as it is given and after unpacking. The default is 256 MiB.
func MaxObjectSize(bytes int64) Option {
	return func(c *call) { c.config.Limits.ObjectBytes = bytes }
}
