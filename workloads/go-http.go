// Serves a short page on loopback, fetches it over kept-alive connections, and prints the wall time
// per request.
package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

const page = "Hello, world!"

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func fetch(client *http.Client, url string) {
	reply, err := client.Get(url)
	must(err)
	body, err := io.ReadAll(reply.Body)
	must(err)
	must(reply.Body.Close())
	if string(body) != page {
		log.Fatalf("the server answered %q", body)
	}
}

func main() {
	requests, err := strconv.ParseInt(os.Args[1], 10, 64)
	must(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	go http.Serve(listener, http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		io.WriteString(out, page)
	}))

	clients := 4 * runtime.GOMAXPROCS(0)
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	url := "http://" + listener.Addr().String()
	left := requests
	var running sync.WaitGroup
	running.Add(clients)
	started := time.Now()
	for i := 0; i < clients; i++ {
		go func() {
			defer running.Done()
			for atomic.AddInt64(&left, -1) >= 0 {
				fetch(client, url)
			}
		}()
	}
	running.Wait()
	fmt.Printf("result: %.1f ns\n", float64(time.Since(started))/float64(requests))
}
