package ncd_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ncdserver/ncdserver/ncd"
)

func ExampleClassify() {
	corpus := []ncd.Item{
		{Label: "English", Data: []byte("The river rose over its banks during the night.")},
		{Label: "German", Data: []byte("Der Fluss trat in der Nacht über die Ufer.")},
	}
	queries := []ncd.Item{{Data: []byte("Die Nacht war kalt.")}, {Data: []byte("Река вышла из берегов.")}}
	result, err := ncd.Classify(context.Background(), queries, corpus)
	if err != nil {
		log.Fatal(err)
	}
	for _, query := range result.Results {
		fmt.Printf("%q\n", query.Predicted())
	}
	// Output:
	// "German"
	// ""
}
