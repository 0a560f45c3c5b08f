# The built-in agents. After an edit, run `python -m ruflo.api.routing.training`.
# A roster event copies what it needs from here, so an edit changes no old answer.
agents:
  coder:
    description: Writes and changes code to implement features
    cues: >-
      implement, build, add a feature, create, add support for, write code, refactor, rename, replace, wire
      up, integrate, extend, rewrite, allow users to, make it so that, new endpoint, new page, UI component,
      form, button, write a function, write a class, command line option, update the logic, clean up the
      code, port, prototype, display, generate, add a field
    examples:
      - implement the password reset flow
      - add a --dry-run flag to the sync command
      - build an endpoint that returns a customer's orders
      - write a function that parses ISO dates
      - create a React component for the settings page
      - add pagination to the search results
      - can you add dark mode?
      - refactor this class into smaller functions
      - rename getUser to fetchUser everywhere
      - port this script from bash to Python
      - hook the signup form up to the backend
      - we need CSV export on the reports screen, could you knock that out
      - support uploading several files at once
      - add a nullable phone column and its migration
      - make the table sortable by clicking a header
      - integrate Stripe checkout
      - send a welcome email when someone registers
      - convert these callbacks to async/await
      - extract the duplicated validation into a helper
      - write a script to merge two JSON files
      - let users edit and delete their own comments
      - scaffold CRUD routes for products
      - add a button that copies the share link
      - change the date picker to start weeks on Monday
      - implement the design we agreed on for notifications
      - add a review and star rating form to the product page
      - build the screen where students take a test
      - let people attach documents to a ticket
      - show a friendly error message when the cart is empty
      - code up a webhook handler for incoming payments
      - remove the unused legacy code and feature flag
      - add type annotations to the utils module
      - I'd like a filter by status and date on the list view
      - translate the interface into Spanish with i18n strings
      - finish the TODO in the import job
      - center the modal and restyle the navbar in CSS
      - the API should also accept an optional currency field
      - add retry with exponential backoff to the HTTP client
      - implement sign in with Google
      - new feature, recurring events in the calendar
      - write the logic that calculates shipping costs
      - I need a page where admins can ban users
      - add a search box to the header
      - build a small service that resizes images on upload
      - store user preferences in local storage
      - replace axios with fetch
      - add a column that shows the last login time
      - make the timeout configurable
      - we want customers to be able to pause a subscription
      - implement a priority queue
      - split this huge file into modules
      - add a performance tab to the employee profile
      - build a dashboard widget that lists failed deployments
      - create a form for users to report a bug
      - sync contacts from the CRM every hour
      - upgrade the code to the new version of the SDK
      - return the results as JSON as well as XML
      - drag and drop reordering for the kanban cards
      - give me a SQL query that lists inactive customers
      - write a regex that matches postcodes
      - add keyboard shortcuts
      - implement the research notes editor from the mockup
      - set the default page size to 50
      - could you add validation to the address fields?
  tester:
    description: Writes and runs tests, and improves coverage
    cues: >-
      test, write tests, unit test, integration test, end-to-end test, specs, coverage, untested,
      assertions, mocks, fakes, fixtures, test suite, test cases, test plan, QA, flaky test, fuzzing, load
      test, edge cases, verify, exercise, pytest, jest, JUnit, RSpec, Selenium, test harness, automated
      checks, happy path
    examples:
      - write unit tests for the cart service
      - add integration tests for the orders API
      - increase test coverage
      - cover the edge cases of the date parser
      - e2e test for checkout in Playwright
      - this module has no tests at all, mind adding a few?
      - mock the payment gateway in the specs
      - create pytest fixtures for the database
      - add a regression test for the bug we just fixed
      - run the test suite and report the results
      - which branches are not covered yet?
      - property-based tests for the serializer
      - write a QA plan for the release
      - update the jest snapshots
      - verify that the form rejects invalid input
      - assert that an expired token returns 401
      - parametrize these repetitive test cases
      - write the failing test first, TDD style
      - smoke tests for the deploy script
      - test the documentation generator on empty files
      - contract tests between the client and the billing service
      - migrate our specs from mocha to vitest
      - generate test data and factories for users
      - make sure the discount logic is exercised at its boundaries
      - Cypress scenario that signs up and logs out
      - can we prove with a test that retries stop after three attempts?
      - add tests for the security middleware
      - try mutation testing to see whether the assertions catch anything
      - table-driven tests for the Go handler
      - acceptance scenarios in Gherkin for refunds
      - stub the clock and the network so that the suite is deterministic
      - check the signup flow works in Safari, Firefox and on mobile
      - visual regression checks for the components
      - get coverage of the auth package above 90%
      - what test cases am I missing here?
      - test that the cache evicts old entries
      - add a test that reproduces the crash
      - our tests only cover the happy path
      - stabilize the flaky tests
      - write tests for the slow query path
      - is the refund logic tested?
      - check that the endpoint handles empty, huge and malformed input
      - simulate a network failure in the integration suite
      - load test the API with k6
      - add specs for the new component
      - I don't trust this function, put it under test
      - test the migration up and down
      - set up a test database and seed it for the suite
      - write a manual test checklist for the signup flow
      - validate the feature against its acceptance criteria
      - unit test the Docker entrypoint script
      - pin down the current behaviour with characterization tests
      - tests for the password reset
      - backfill the missing tests
      - try to break the form with weird inputs
      - these tests assert nothing, make them meaningful
  reviewer:
    description: Reviews code and pull requests for quality and correctness
    cues: >-
      review, pull request, PR, merge request, diff, patch, commit, my changes, my code, look over, glance
      at, once-over, feedback, critique, thoughts on, opinion, approve, good to merge, ready to ship, code
      quality, style, conventions, readable, code smell, anti-patterns, nits, push back, does this look
      right, sanity check, leave comments
    examples:
      - review this pull request
      - code review please
      - look over my diff before I merge
      - can you take a look at my changes and tell me what you think?
      - is this PR ready to merge?
      - give me feedback on this function
      - check that this follows our style guide and conventions
      - any code smells in this file?
      - second pair of eyes on the last commit
      - critique my implementation
      - go through the branch and leave comments
      - is this idiomatic Rust?
      - approve or request changes on #482
      - sanity check my patch
      - assess the readability and maintainability of this module
      - did I miss anything in this refactor?
      - review the tests that the contractor wrote
      - nitpick the naming and structure, don't change anything
      - a junior wrote this, point out what should be better
      - does this change break backwards compatibility?
      - read the merge request and flag anything risky
      - were the earlier review comments addressed?
      - audit the code quality against best practices
      - LGTM or not?
      - be brutal, how bad is this code
      - review the bug fix for unintended side effects
      - vet this outside contribution before we accept it
      - double-check the logic of my staged changes
      - sign off on the migration PR
      - inspect the changeset for sloppy error handling
      - what would a senior engineer object to here?
      - look through the performance patch and say whether it is correct
      - I just pushed a branch, could you skim it for mistakes
      - proofread this commit for leftover debug prints and dead code
      - review my changes to the CI workflow
      - look over the docs PR
      - what do you think of this approach in my branch?
      - anything wrong with this snippet before I push?
      - check the PR for bugs
      - is this code clean enough?
      - go over what I wrote today and be honest
      - evaluate this commit for consistency with the rest of the codebase
      - give this a quick read before it goes in
      - would you approve this?
      - peer review the new cache class
      - point out over-engineering in this diff
      - are the names and abstractions in my patch clear?
      - do a final pass on the feature branch
      - list the problems in this code by severity, without fixing them
      - tear my solution apart
      - eyeball the hotfix
      - comment on the open pull requests
      - does the implementation match what the ticket asked for?
      - grade this take-home submission
  architect:
    description: Designs systems, data models and the boundaries between components
    cues: >-
      design, architecture, system design, structure, organize, boundaries, layers, data model, schema
      design, microservices, monolith, decouple, coupling, scalability, distributed system, trade-offs, ADR,
      strategy, plan, propose, blueprint, high-level, big picture, interfaces, event-driven, multi-tenant,
      multi-region, redesign, topology, decompose
    examples:
      - design the architecture of a notification system
      - how should we split the monolith into services?
      - design a database schema for multi-tenant billing
      - propose module boundaries for the backend
      - high-level design for real-time collaboration
      - should this be event-driven or request and response?
      - plan how the system scales to ten million users
      - model the domain, with entities, aggregates and bounded contexts
      - define the API contract between the frontend and the services
      - write an architecture decision record on message queues
      - sketch the components and the data flow
      - what's the right way to structure this project as it grows?
      - design a plugin system
      - we need a sharding and replication strategy
      - plan the migration from REST to GraphQL in phases
      - which service should own customer data?
      - untangle the circular dependencies with a proper layering
      - CQRS and event sourcing, or plain CRUD, for our orders?
      - blueprint for offline-first sync
      - design for high availability and failover across regions
      - come up with a versioning strategy for the public API
      - before anyone writes code, work out how the pieces fit together
      - system design for a URL shortener
      - choose the abstractions and interfaces of the storage layer
      - monorepo or separate repositories for these services?
      - lay out the tables and relationships of a booking platform
      - how do we keep data consistent across microservices?
      - rethink the state management structure of the whole app
      - draft a technical design for the new data pipeline
      - which design pattern fits interchangeable payment providers?
      - decide where caching belongs in the overall system
      - long-term technical roadmap to decouple the platform
      - architect a job scheduler that tolerates faults
      - weigh the trade-offs of synchronous calls and a queue between our services
      - how should the frontend, API and workers be arranged?
      - design a rate limiting service for many data centres
      - what should the overall shape of the new platform be?
      - map out the services and who talks to whom
      - should we break this into separate packages?
      - design the schema for an audit trail
      - is a message broker the right fit for our system?
      - restructure the application around hexagonal architecture
      - we're starting from scratch, propose a stack and a structure
      - how would you model organizations, teams and members?
      - plan how to replace the legacy system piece by piece
      - draw a C4 diagram of the target system
      - think through the design of an extensible rules engine
      - where should the business logic live?
      - our services are too tightly coupled, how do we get out of it?
      - write an RFC proposing the new storage design
      - SQL or NoSQL for this workload, given our access patterns?
      - design the contract for our webhooks and events
  researcher:
    description: Researches libraries, prior art and how existing code works
    cues: >-
      research, find out, look up, look into, compare, comparison, versus, alternatives, options, survey,
      overview, explore, evaluate, which library, what tools exist, papers, literature, prior art, state of
      the art, what do others use, what is, what's new in, learn about, sources, pricing, licence,
      ecosystem, where in the codebase, feasibility, recommend
    examples:
      - research libraries for PDF generation
      - compare Prisma, Drizzle and TypeORM
      - what are the alternatives to Redis?
      - find out how other companies handle feature flags
      - survey the state of the art in vector search
      - look up what changed in React 19
      - is there an existing package that does this?
      - summarize recent papers on retrieval
      - what does the RFC say about cache headers?
      - evaluate three analytics vendors on price and features
      - explore the codebase and find where invoices are calculated
      - where is this function used?
      - how does the session handling in this repository work?
      - dig into whether WebAssembly is feasible for us
      - gather prior art on rate limiting algorithms
      - which browsers support WebGPU?
      - read the vendor's docs and tell me what their rate limits are
      - pros and cons of Svelte versus Vue
      - is this project still maintained, and what is its licence?
      - I'm curious what people use for background jobs these days
      - investigate the options for hosted search
      - find examples of open source projects that use CRDTs
      - what is the difference between gRPC and Thrift?
      - competitive analysis of similar tools
      - which test frameworks are popular for Elixir?
      - search the git history to learn why we chose this
      - collect sources on current best practices for accessibility
      - do some reading on how Raft works and report back
      - shortlist charting libraries and recommend one
      - does the Slack API offer a way to schedule messages?
      - list every place that depends on the old client
      - find published benchmarks of JSON parsers
      - look into what GDPR requires for data retention
      - explain what a bloom filter is
      - find me a good library for parsing dates
      - what are people saying about Deno in production?
      - check whether Postgres supports this natively
      - how do competitors implement onboarding?
      - look for studies on code review effectiveness
      - what are the current approaches to offline sync?
      - find the official guidance on migrating
      - trace how a request flows through this codebase
      - which files handle billing?
      - has anyone solved this problem before?
      - compare the cost of S3, R2 and B2
      - what are our options for sending SMS?
      - read up on passkeys and summarize
      - track down the spec for the ICS format
      - when does Node 20 reach end of life?
      - see what monitoring tools are out there
      - gather background on the debugging tools other teams use
      - help me understand how OAuth device flow works
  optimizer:
    description: Makes code faster and lighter, by profiling and tuning
    cues: >-
      optimize, speed up, faster, slow, sluggish, lag, takes too long, takes minutes, performance, latency,
      throughput, profile, bottleneck, hot path, memory footprint, CPU, allocations, reduce, shrink, cut
      down, bundle size, load time, milliseconds, efficient, tune, caching, slow query, jank, too expensive,
      O(n^2)
    examples:
      - speed up the dashboard
      - this query takes 12 seconds, make it fast
      - reduce memory usage of the importer
      - profile the hot path and remove the bottleneck
      - shrink the JavaScript bundle size
      - cut p99 latency on the search endpoint
      - the page feels sluggish when scrolling long lists
      - get rid of the N+1 queries
      - add an index so the report stops scanning the whole table
      - cache the expensive computation
      - why is startup so slow?
      - improve throughput of the worker
      - too many re-renders, memoize the components
      - vectorize this loop with numpy
      - bring this from quadratic to linear time
      - lower CPU usage
      - tune the garbage collector and cut allocations
      - lazy load images to improve the Lighthouse score
      - optimize performance
      - batch the database writes, they take forever
      - parallelize the nightly job so it finishes in minutes instead of hours
      - benchmark the parser and squeeze more out of it
      - our frame rate drops below 30 fps
      - can this be more efficient?
      - look at the flame graph and trim the biggest cost
      - handle more requests per second on the same hardware
      - tune the connection pool size for load
      - response times doubled under traffic, get them back down
      - compress the payloads to save bandwidth
      - the app drains the battery and uses too much RAM
      - cold starts take three seconds, I want under one
      - improve Core Web Vitals and time to first paint
      - make the test suite run faster
      - stream the file rather than loading gigabytes into memory
      - the build takes twenty minutes, cut it down
      - this endpoint is too slow
      - loading the list is painfully slow with 10,000 rows
      - find what is eating all the CPU
      - reduce the number of network round trips
      - the job needs 8 GB and should need far less
      - make the animation smooth
      - rewrite the inner loop with SIMD
      - avoid recomputing this on every request
      - the query plan shows a sequential scan
      - lower time to first byte
      - shave some milliseconds off the render
      - code split the routes so the first load is lighter
      - lock contention is limiting our throughput
      - typing in the editor stutters
      - fix the slow report
      - raise the cache hit rate
      - it works, but it takes ages
  debugger:
    description: Finds the cause of bugs, crashes and failures, and fixes them
    cues: >-
      fix, debug, bug, error, exception, crash, broken, fails, throws, not working, doesn't work, stopped
      working, wrong result, incorrect, missing, disappears, stuck, freezes, traceback, root cause, why is
      this happening, figure out why, randomly, unexpectedly, regression, undefined, 404 error, users
      report, glitch, returns nothing
    examples:
      - fix the crash on startup
      - "TypeError: cannot read properties of undefined"
      - why does this return null?
      - the login button does nothing when clicked
      - track down the race condition
      - here's a stack trace, what went wrong?
      - users get a 500 error when they save
      - it worked yesterday and now it's broken
      - find the root cause of the duplicate charges
      - segfault in the image decoder
      - the totals are off by one cent
      - debug the deadlock in the worker
      - this test started failing after the merge, figure out why
      - app hangs forever after logout
      - bisect the regression
      - NullPointerException in OrderService
      - dates show up a day early for some customers
      - reproduce and fix the bug in the ticket
      - emails are sometimes sent twice and I have no idea why
      - blank white screen after the upgrade
      - KeyError when the config has no section
      - something is wrong with the sorting, the results come out in the wrong order
      - the websocket keeps disconnecting at random
      - infinite loop in the pagination
      - works on my machine but throws an exception in production
      - diagnose the intermittent failure from these logs
      - uploaded files come out corrupted
      - help, nothing is being saved to the database
      - ModuleNotFoundError when I run the script
      - the process panics with index out of range
      - investigate why the webhook never fires
      - the document preview shows garbled characters
      - the counter doesn't update and shows stale values
      - fix the memory leak that kills the server
      - unexpected output, expected 3 but got NaN
      - troubleshoot the connection refused error
      - the search returns no results even though the record exists
      - clicking save loses my changes
      - why am I getting a 403 here?
      - prices display with the wrong currency
      - the job dies halfway with no message
      - notifications stopped arriving since Tuesday
      - it says success but nothing gets written
      - the dropdown renders behind the modal
      - we see duplicate rows after an import
      - the build fails with a cryptic linker error
      - can't log in, it just redirects back
      - Sentry is full of timeout exceptions
      - this function gives a different answer every time
      - the last item is always skipped
      - what is causing this warning?
      - the app crashes when I rotate the phone
      - a customer says the export is empty
      - the review form throws an error on submit
      - off-by-one in the date range
      - layout is broken on Safari
  documenter:
    description: Writes and updates documentation, guides and comments
    cues: >-
      document, documentation, docs, README, docstrings, comments, guide, tutorial, manual, changelog,
      release notes, wiki, handbook, how-to, walkthrough, write up, describe, explain for users,
      instructions, API reference, FAQ, help article, markdown, wording, typos, section, Sphinx, Javadoc,
      cheat sheet, technical writing
    examples:
      - update the README
      - write API documentation for the orders endpoints
      - add docstrings to the public functions
      - write a getting started guide
      - draft the release notes
      - add a changelog entry
      - document the configuration options
      - JSDoc comments for this module
      - write a tutorial for new users
      - the docs are out of date, please bring them in line
      - fix typos and grammar in the manual
      - create an onboarding page for new developers
      - write a migration guide from v1 to v2
      - explain this algorithm in code comments
      - add usage examples to the reference
      - write a CONTRIBUTING file
      - put together an FAQ
      - describe every field in the OpenAPI descriptions
      - nobody understands how to install this, write it down
      - document how to run the tests
      - write up the deployment steps in the wiki
      - a troubleshooting section for common errors
      - reword the help text so that it is clearer
      - glossary of our domain terms
      - turn my rough notes into a readable how-to
      - document the existing architecture for newcomers
      - write the runbook for on-call
      - user-facing help article about the export feature
      - man page for the command line tool
      - list the environment variables and their meaning in markdown
      - reorganize the documentation site and mend its links
      - write a plain-English explanation of permissions for the handbook
      - could you write a short blog post that announces the feature
      - quickstart with copy and paste snippets
      - add comments to this confusing function
      - write docs for the new endpoint
      - the README doesn't mention the new flag
      - summarize what changed in this version for customers
      - write an overview page for the SDK
      - document the security settings for administrators
      - write instructions for setting up a dev machine
      - explain the error codes in the reference
      - write a page on performance tuning for the docs site
      - make the install guide easier to follow
      - add a diagram and a description to the docs
      - write the description for the package page
      - record how the release process works so others can follow it
      - add rustdoc to the public items
      - write a knowledge base entry for the support team
      - proofread the user guide
      - our public methods are undocumented
      - write up the postmortem
  security-architect:
    description: Finds and closes security risks, and designs authentication and data protection
    cues: >-
      security, secure, vulnerability, exploit, attacker, malicious, threat model, injection, XSS, CSRF,
      RCE, CORS, CVE, harden, encrypt, plaintext, secrets, credentials, leak, breach, access control,
      permissions, authorization, bypass, sanitize, is it safe, dangerous, exposed, pentest, compliance
    examples:
      - threat model the payment flow
      - audit the app for vulnerabilities
      - is this query open to SQL injection?
      - prevent XSS in user comments
      - add CSRF protection
      - how should we store and hash passwords?
      - an API key leaked in the repository, what now?
      - design role-based access control with least privilege
      - encrypt personal data at rest
      - does this CVE affect us?
      - harden the server against attackers
      - security review of the OAuth flow
      - can one user read another user's data by changing the id?
      - check us against the OWASP top ten
      - set a strict content security policy and secure cookies
      - plan key rotation and secrets management
      - stop brute force and credential stuffing on login
      - go through the penetration test findings
      - are our JWTs safe from forgery and replay?
      - scan the dependencies for known exploits
      - zero trust and mutual TLS between services
      - what do we need for SOC 2 and PCI compliance?
      - could someone abuse the file upload to run code?
      - look for privilege escalation paths in the IAM policies
      - SSRF and path traversal risks in the URL fetcher
      - I'm worried that we've been hacked
      - verify webhook signatures so that requests cannot be spoofed
      - require multi-factor authentication for admins
      - make sure that tokens and PII never end up in the logs
      - reduce the attack surface of the public API
      - protect against session hijacking
      - is it safe to deserialize untrusted input here?
      - assess the supply chain risk of our packages
      - lock down the admin panel from unauthorized access
      - could a malicious user get at other tenants' data?
      - passwords are hashed with MD5, how bad is that?
      - check the login for security holes
      - our S3 bucket may be public
      - where should we keep API secrets?
      - design single sign-on securely
      - are we leaking sensitive data in responses?
      - triage the Dependabot security alerts
      - defend against DDoS and abuse
      - how could this be attacked?
      - review the crypto in the token signing code
      - sandbox the user-supplied scripts
      - secure the Kubernetes cluster and its network policies
      - write an incident response plan for a data breach
      - scan the repository for committed credentials
      - is this endpoint missing an authorization check?
      - protect patient records for HIPAA
      - guard the chatbot against prompt injection
  devops:
    description: Handles CI, deployment, infrastructure and monitoring
    cues: >-
      deploy, deployment, CI, CD, pipeline, Docker, container, Kubernetes, pods, Terraform, infrastructure,
      provision, AWS, GCP, Azure, Heroku, Vercel, hosting, server, VM, DNS, monitoring, alerts, uptime,
      backups, staging, rollout, rollback, release automation, GitHub Actions
    examples:
      - set up a CI pipeline
      - write a Dockerfile for the app
      - deploy to production
      - GitHub Actions workflow that runs the tests on every push
      - Terraform for the VPC and the database
      - create a Helm chart and Kubernetes manifests
      - configure nginx as a reverse proxy
      - add Prometheus metrics, Grafana dashboards and alerts
      - roll back the last release
      - spin up a staging environment
      - automate publishing to npm when we tag
      - blue-green deployments with no downtime
      - schedule nightly database backups to S3
      - autoscale the cluster
      - renew the TLS certificate and update the DNS records
      - docker compose for local development
      - can you get this running on AWS?
      - ship the logs to a central place
      - move from Jenkins to GitLab CI
      - cache dependencies in the build pipeline
      - provision servers with Ansible
      - page someone when the site goes down
      - set the environment variables on the hosting platform
      - add liveness and readiness probes to the pods
      - systemd unit and cron job for the worker
      - put a load balancer and a CDN in front
      - preview environments for every pull request
      - upgrade the node pool and the base image
      - push the container image to the registry
      - our cloud bill is high, right-size the instances
      - the CI runner is out of disk space
      - canary rollout with Argo CD
      - add Python 3.13 to the build matrix
      - we still release by hand over ssh, automate it
      - get the app live on a server
      - add a lint step to the pipeline
      - the deploy job is stuck
      - set CPU and memory limits for the containers
      - host the docs site on Netlify
      - ship version 2.3 to staging
      - set up log rotation and disk alerts
      - create a Redis instance in the cloud
      - point our domain at the load balancer
      - build multi-arch images
      - the pod is in CrashLoopBackOff
      - set up uptime monitoring
      - infrastructure as code for the whole stack
      - migrate from Heroku to Cloud Run
      - restart the service on the production box
      - wire up automatic deploys from main
      - configure self-hosted runners
      - set up a disaster recovery drill for the backups
# Messages that are no task for any agent. A task nearer to these than to an agent gets low confidence.
idle:
  - thank you so much
  - ok
  - yes please
  - "no"
  - hello there
  - good morning, how are you?
  - great, that's all for today
  - sounds good
  - never mind
  - continue
  - hmm
  - bye
  - sorry, my mistake
  - haha nice
  - what's the weather like tomorrow?
  - tell me a joke
  - recommend a recipe for dinner
  - who won the game last night?
  - book me a flight and a hotel
  - asdf qwerty
  - thanks a lot
  - cheers
  - perfect
  - awesome, good job
  - got it
  - sure
  - go ahead
  - wait
  - stop
  - hey
  - are you there?
  - who are you?
  - good night
  - what time is it?
  - how tall is Mount Everest?
  - who was the first president?
  - what is the population of Canada?
  - what should I have for lunch?
  - my dog is barking
  - I like ice cream
  - play some music
  - write a poem about the sea
  - how do I get to the station?
  - what's a good film to watch?
  - how do I cook rice?
  - I'm tired
  - buy milk and eggs
  - happy birthday
  - the sky is blue
  - lorem ipsum dolor sit amet
  - "123"
  - "???"
  - whatever you think
  - do it
  - what is the meaning of life?
  - plan my holiday in Italy
  - explain the offside rule
  - explain how volcanoes erupt
  - explain inflation to a child
  - describe the water cycle
  - summarize the plot of Moby Dick
  - compare tea and coffee
  - which is better, skiing or snowboarding?
  - what's the difference between a frog and a toad?
  - how fast does a jumbo jet fly?
  - how can I run a faster marathon?
  - how do magnets work?
  - how does the heart pump blood?
  - how do bees make honey?
  - why do leaves turn red in autumn?
  - why is the ocean salty?
  - what are the rules of poker?
  - what are the symptoms of flu?
  - what do pandas eat in the wild?
  - what language do they speak in Brazil?
  - where is the Sahara?
  - when did the Second World War end?
  - who painted the Mona Lisa?
  - how many planets are there?
  - how far away is the moon?
  - what is twelve plus thirty?
  - tell me about ancient Egypt
  - find me a good restaurant nearby
  - fix my bike's flat tyre
  - my car won't start
  - design a birthday cake
  - review this novel for my book club
  - is it safe to eat raw eggs?
  - test my knowledge of geography
  - gracias
# Subjects that any agent might work on, and so no reason to choose one.
topics: >-
  the checkout page, user accounts, login, the database, the API, the cache, payments, invoices, file
  uploads, search, notifications, the dashboard, the mobile app, the backend service, the parser, the
  scheduler, emails, the shopping cart, orders, the config file, the frontend, the queue worker, images, the
  admin panel, sessions and tokens, reports, webhooks, the CLI, Python, JavaScript, Postgres, React, can you
  please, we need to, this module, our app, the auth service, dates and time zones, chat messages, CSV
  export
