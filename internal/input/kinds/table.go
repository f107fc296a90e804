package kinds

import "github.com/ncdserver/ncdserver/internal/input/unpack"

// table is searched from the top, so a special kind stands above the general one that it also is.
var table = []Kind{
	{Name: "gzip", Is: packed(unpack.Gzip), Packing: unpack.Gzip, Compressed: true},
	{Name: "bzip2", Is: packed(unpack.Bzip2), Packing: unpack.Bzip2, Compressed: true},
	{Name: "zstd", Is: packed(unpack.Zstd), Packing: unpack.Zstd, Compressed: true},
	{Name: "xz", Is: packed(unpack.XZ), Packing: unpack.XZ, Compressed: true},

	{Name: "zip", Is: zipNamed(".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".epub"),
		Packing: unpack.Zip, Whole: true, Compressed: true},
	{Name: "zip", Is: zipNamed(".jar", ".war", ".apk", ".ipa", ".whl", ".npz", ".xpi"),
		Packing: unpack.Zip, Whole: true, Compressed: true},
	{Name: "zip", Is: packed(unpack.Zip), Packing: unpack.Zip, Compressed: true},
	{Name: "tar", Is: packed(unpack.Tar), Packing: unpack.Tar},

	{Name: "PDF", Is: isCompressedPDF, Compressed: true},
	{Name: "7z", Is: binaryMagic(0, "7z\xbc\xaf\x27\x1c"), Compressed: true},
	{Name: "LZ4", Is: binaryMagic(0, "\x04\x22\x4d\x18"), Compressed: true},
	{Name: "lzip", Is: binaryMagic(0, "LZIP\x01"), Compressed: true},
	{Name: "compress", Is: binaryMagic(0, "\x1f\x9d\x90"), Compressed: true},
	{Name: "Snappy or S2", Is: binaryMagic(0, "\xff\x06\x00\x00"), Compressed: true},
	{Name: "RAR", Is: media("application/x-rar-compressed"), Compressed: true},
	{Name: "JPEG", Is: media("image/jpeg"), Compressed: true},
	{Name: "PNG", Is: media("image/png"), Compressed: true},
	{Name: "GIF", Is: media("image/gif"), Compressed: true},
	{Name: "WebP", Is: media("image/webp"), Compressed: true},
	{Name: "FLAC", Is: binaryMagic(0, "fLaC"), Compressed: true},
	{Name: "MP3", Is: media("audio/mpeg"), Compressed: true},
	{Name: "Ogg", Is: media("application/ogg"), Compressed: true},
	{Name: "MP4 or HEIF", Is: binaryMagic(4, "ftyp"), Compressed: true},
	{Name: "WebM", Is: media("video/webm"), Compressed: true},
	{Name: "WOFF", Is: media("font/woff"), Compressed: true},
	{Name: "WOFF2", Is: media("font/woff2"), Compressed: true},

	{Name: "FASTA", Is: isFASTAFile, Split: splitFASTA, Text: true, Read: readFASTA, Separator: "\n"},
	{Name: "JSON Lines", Is: named(".jsonl", ".ndjson"), Rows: JSONLines, Text: true},
	{Name: "table", Is: named(".csv", ".tsv", ".tab"), Rows: Delimited, Text: true},
	{Name: "text", Is: (*File).IsText, Text: true, Read: readNucleotides},
}
