package codecs

import (
	"github.com/ncdserver/ncdserver/internal/codecs/bzlib"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/codecs/library"
	"github.com/ncdserver/ncdserver/internal/codecs/mix"
	"github.com/ncdserver/ncdserver/internal/codecs/ppmz"
	"github.com/ncdserver/ncdserver/internal/codecs/zlib"
)

// families is every codec that the service offers. A row here is all it takes to add one.
var families = []codec.Family{
	mix.Family,
	library.Gzip,
	library.Zstd,
	library.S2,
	library.Bzip2,
	ppmz.Family,
	zlib.Family,
	bzlib.Family,
}
