package kinds

import (
	"slices"
	"time"

	"github.com/ncdserver/ncdserver/internal/input/document"
	"github.com/ncdserver/ncdserver/internal/input/document/pdf"
	"github.com/ncdserver/ncdserver/internal/input/sequence"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

// table is searched from the top, so a special kind stands above the general one that it also is.
var table = slices.Concat(binaryKinds, textKinds)

// binaryKinds are passed over for a file that is not packed and starts as text does.
var binaryKinds = []Kind{
	{Name: "gzip", Is: packed(unpack.Gzip), Packing: unpack.Gzip, Compressed: true},
	{Name: "bzip2", Is: packed(unpack.Bzip2), Packing: unpack.Bzip2, Compressed: true},
	{Name: "zstd", Is: packed(unpack.Zstd), Packing: unpack.Zstd, Compressed: true},
	{Name: "xz", Is: packed(unpack.XZ), Packing: unpack.XZ, Compressed: true},

	{Name: "docx", Is: office("word/"), Read: zipped("docx", document.Word), Separator: "\n"},
	{Name: "pptx", Is: office("ppt/"), Read: zipped("pptx", document.Slides), Separator: "\n"},
	{Name: "xlsb", Is: zipHolding("xl/workbook.bin"), Read: unread("an .xlsb file", "save it as .xlsx")},
	{Name: "xlsx", Is: office("xl/"), Read: zipped("xlsx", document.Workbook), Separator: "\n"},
	{Name: "OpenDocument", Is: zipThat(document.Parts.IsOpenDocument),
		Read: zipped("opendocument", document.OpenDocument), Separator: "\n"},
	{Name: "EPUB", Is: zipThat(document.Parts.IsEPUB), Read: zipped("epub", document.EPUB), Separator: "\n"},
	{Name: "iWork", Is: zipHolding("Index/Document.iwa"),
		Read: unread("a Pages, Numbers or Keynote file", "export it for Word, Excel or PowerPoint")},
	{Name: "XPS", Is: office("Documents/"), Read: unread("an XPS file", "print it to PDF")},
	{Name: "zip", Is: zipNamed(".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".epub"),
		Packing: unpack.Zip, Whole: true, Compressed: true},
	{Name: "zip", Is: zipNamed(".jar", ".war", ".apk", ".ipa", ".whl", ".npz", ".xpi"),
		Packing: unpack.Zip, Whole: true, Compressed: true},
	{Name: "zip", Is: packed(unpack.Zip), Packing: unpack.Zip, Compressed: true},
	{Name: "tar", Is: packed(unpack.Tar), Packing: unpack.Tar},

	{Name: "compound file", Is: magic(0, "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), Read: readCompoundFile},
	{Name: "7z", Is: magic(0, "7z\xbc\xaf\x27\x1c"), Compressed: true},
	{Name: "LZ4", Is: magic(0, "\x04\x22\x4d\x18"), Compressed: true},
	{Name: "lzip", Is: magic(0, "LZIP\x01"), Compressed: true},
	{Name: "compress", Is: magic(0, "\x1f\x9d\x90"), Compressed: true},
	{Name: "Snappy or S2", Is: magic(0, "\xff\x06\x00\x00"), Compressed: true},
	{Name: "LZMA", Is: isLZMA, Compressed: true},
	{Name: "RAR", Is: media("application/x-rar-compressed"), Compressed: true},
	{Name: "JPEG", Is: media("image/jpeg"), Compressed: true},
	{Name: "PNG", Is: media("image/png"), Compressed: true},
	{Name: "GIF", Is: media("image/gif"), Compressed: true},
	{Name: "WebP", Is: media("image/webp"), Compressed: true},
	{Name: "FLAC", Is: magic(0, "fLaC"), Compressed: true},
	{Name: "MP3", Is: media("audio/mpeg"), Compressed: true},
	{Name: "Ogg", Is: media("application/ogg"), Compressed: true},
	{Name: "MP4 or HEIF", Is: magic(4, "ftyp"), Compressed: true},
	{Name: "WebM", Is: media("video/webm"), Compressed: true},
	{Name: "WOFF", Is: media("font/woff"), Compressed: true},
	{Name: "WOFF2", Is: media("font/woff2"), Compressed: true},
}

// textKinds may start as text does.
var textKinds = []Kind{
	{Name: "PDF", Is: isPDF, Read: asText("pdf", plain(pdf.Text)), Separator: "\n", Compressed: true},
	{Name: "RTF", Is: magic(0, `{\rtf`), Read: unread("an RTF file", "save it as .docx")},
	{Name: "Office XML", Is: textThat(isFlatOfficeXML), Read: unread("a document saved as XML", "save it as .docx")},
	{Name: "MHTML", Is: textThat(isWebArchive), Read: unread("a web page saved as one file", "save it as HTML")},
	{Name: "HTML", Is: textThat(document.IsHTML), Text: true, Read: asText("html", plain(document.HTML)),
		WorkPerByte: 8 * time.Nanosecond, Separator: "\n"},
	{Name: "notebook", Is: textThat(document.IsNotebook), Text: true, Read: asText("notebook", readNotebook),
		WorkPerByte: 8 * time.Nanosecond, Separator: "\n"},

	{Name: "GenBank", Is: textThat(sequence.GenBank.Is), Split: sequence.GenBank.Split,
		Text: true, Read: plain(sequence.GenBank.Read), Separator: "\n"},
	{Name: "EMBL", Is: textThat(sequence.EMBL.Is), Split: sequence.EMBL.Split,
		Text: true, Read: plain(sequence.EMBL.Read), Separator: "\n"},
	{Name: "FASTQ", Is: textThat(sequence.IsFASTQ), Text: true, Read: plain(sequence.ReadFASTQ), Separator: "\n"},
	{Name: "SAM", Is: anyOf(magic(0, "@HD\tVN:"), magic(0, "@SQ\tSN:"), magic(0, "BAM\x01"), magic(0, "CRAM\x03")),
		Read: unread("a file of aligned reads", "send its consensus sequence as FASTA")},
	{Name: "alignment", Is: textThat(sequence.IsAlignment),
		Read: unread("an alignment, such as a Clustal, PHYLIP or NEXUS file", "save its sequences as FASTA")},
	{Name: "GFF", Is: magic(0, "##gff-version"), Text: true, Read: readGFF, Separator: "\n"},

	{Name: "JSON Lines", Is: named(".jsonl", ".ndjson"), Rows: JSONLines},
	{Name: "table", Is: named(".csv", ".tsv", ".tab"), Rows: Delimited},
	{Name: "FASTA", Is: textThat(sequence.IsFASTA), Split: sequence.SplitFASTA,
		Text: true, Read: plain(sequence.ReadFASTA), Separator: "\n"},
	{Name: "text", Is: (*File).IsText, Text: true, Read: readText, Separator: "\n"},
	{Name: "UTF-16", Is: isUnmarkedUTF16, Read: doubtEncoding, Unknown: true},
	{Name: "UTF-32", Is: isUnmarkedUTF32, Read: doubtUTF32},
}
