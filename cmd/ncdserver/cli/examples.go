package cli

// examples are shown in the help of each computation's command.
var examples = map[string][]string{
	"ncd": {
		"draft.txt final.txt",
		"--codec zlib --formula classic a.fa b.fa.gz",
		`--text "hello" "world" --format json`,
	},
	"overlap": {
		"essay.docx source.pdf -o passages.html",
		"alice.c bob.c --given starter.c",
		"assembly.fa reference.fa.gz -o dots.svg",
	},
	"sweep": {
		"book.txt --codec mix,gzip,bzip2",
		"calgary/ --codec ppmz,zlib,bzlib -o report.html",
	},
	"audit": {
		"samples/ --codec mix,gzip",
		"samples.zip --codec ppmz -o audit.html",
	},
	"explain": {
		"--text drdobbs --window 7 --lookahead 3",
		"--text drdobbs --model blocksort --block 8 -o steps.html",
	},
	"matrix": {
		"genomes/ -o heatmap.svg",
		"new/ --against known/ --format csv",
	},
	"tree": {
		"genomes/ --root midpoint -o tree.svg",
		"all.fasta --method quartet --format newick",
		"--matrix distances.phy -o tree.dot",
	},
	"classify": {
		"--corpus train.csv new.csv -o labels.csv",
		"--corpus mail/ --folds 10",
		"--server http://127.0.0.1:8080 --corpus news - <query.txt",
	},
	"search": {
		"--corpus train.csv test.csv --format labels -o labels.csv",
		"--corpus documents/ -k 1",
		"--server http://127.0.0.1:8080 --corpus news - <query.txt",
	},
	"groups": {
		"documents/",
		"tickets.csv --threshold 0.3 --format members",
		"new/ --against known/ -o report.html",
	},
}
