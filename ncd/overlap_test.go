package ncd_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ncdserver/ncdserver/ncd"
)

const quotation = "It was the best of times, it was the worst of times, it was the age of wisdom."

func ExampleOverlap() {
	essay := "Dickens opens with a list of opposites: " + quotation + " Few openings are quoted more."
	novel := quotation + "It goes on for a page, and then the Dover mail climbs Shooter's Hill in the mist."
	shared, err := ncd.Overlap(context.Background(), []byte(essay), []byte(novel))
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range shared.Passages {
		fmt.Println(p.XStart, p.XEnd, p.Excerpt)
	}
	fmt.Printf("%.0f%% of the essay\n", 100*shared.XInY)
	// Output:
	// 40 118 It was the best of times, it was the worst of times, it was the age of wisdom.
	// 53% of the essay
}

func ExampleGiven() {
	task := "Read this sentence, and say in your own words what its author means by it: " + quotation
	first, second := []byte(task+" Every age has two faces."), []byte(task+" Nobody could agree on much.")
	for _, opts := range [][]ncd.Option{nil, {ncd.Given([]byte(task))}} {
		distance, err := ncd.Distance(context.Background(), first, second, opts...)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("alike:", distance.NCD < 0.5)
	}
	// Output:
	// alike: true
	// alike: false
}
