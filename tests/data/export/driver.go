// Runs an exported ratelimit package on a controlled clock, for GoExportTest.
//
// Each input line is "MICROSECONDS CLIENT COST". The argument is the number of goroutines that share the lines.
// Each output line is the delay of the corresponding request in microseconds, or -1 if it was rejected.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"sync"
	"time"

	"ratelimit"
)

type request struct {
	micros int64
	client string
	cost   int
}

func readRequests() (requests []request) {
	for input := bufio.NewReader(os.Stdin); ; {
		var next request
		if _, err := fmt.Fscan(input, &next.micros, &next.client, &next.cost); err != nil {
			return requests
		}
		requests = append(requests, next)
	}
}

func main() {
	goroutineCount, err := strconv.Atoi(os.Args[1])
	if err != nil {
		panic(err)
	}
	requests := readRequests()
	delays := make([]int64, len(requests))
	var limiter ratelimit.Limiter
	var group sync.WaitGroup
	for first := 0; first < goroutineCount; first++ {
		group.Add(1)
		go func(first int) {
			defer group.Done()
			for index := first; index < len(requests); index += goroutineCount {
				next := requests[index]
				delay, ok := limiter.Decide(time.UnixMicro(next.micros), map[string]string{"client": next.client}, next.cost)
				delays[index] = -1
				if ok {
					delays[index] = delay.Microseconds()
				}
			}
		}(first)
	}
	group.Wait()
	for _, delay := range delays {
		fmt.Println(delay)
	}
}
