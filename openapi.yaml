openapi: 3.0.3
info:
  title: ncdserver
  version: '1'
  description: |
    The normalized compression distance (NCD): how alike two files are, judged by how well they compress together.

    An option has one name, and works in the query string, as a form field and as a JSON key. An unknown option, or
    two different values for one, is a 400. Every error is `application/problem+json`. A result that cannot be trusted
    still has the status 200, so read its `reliable` and `warnings`.
  license: {name: MIT}
servers:
  - url: .
    description: Where this description came from, with any path that a proxy puts in front.
security:
  - {}
  - token: []
tags:
  - {name: Computations, description: 'Each answers directly, or as a job when sent with `Prefer: respond-async`.'}
  - {name: Items, description: What files are split into.}
  - {name: Stored data, description: Content-addressed objects and named corpora.}
  - {name: Jobs, description: Computations that outlive their request and a restart.}
  - {name: Service, description: The server itself.}
paths:
  /v1/ncd:
    post:
      operationId: ncd
      tags: [Computations]
      summary: The distance between two inputs
      description: Takes `x` and `y`, and optionally `given`.
      parameters:
        - $ref: '#/components/parameters/codecParam'
        - $ref: '#/components/parameters/formulaParam'
        - $ref: '#/components/parameters/prepareParam'
        - $ref: '#/components/parameters/encodingParam'
        - $ref: '#/components/parameters/languageParam'
        - $ref: '#/components/parameters/separatorParam'
        - $ref: '#/components/parameters/overheadParam'
        - $ref: '#/components/parameters/given_corpusParam'
        - name: format
          in: query
          description: The form of the answer. `Accept` works too.
          schema: {type: string, enum: [json, all], default: json}
        - $ref: '#/components/parameters/PreferParam'
        - $ref: '#/components/parameters/IdempotencyKeyParam'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PairInputs'}
            example:
              x: {text: The quick brown fox jumps over the lazy dog.}
              y: {text: The quick brown fox jumped over the lazy dogs.}
          multipart/form-data:
            schema: {$ref: '#/components/schemas/PairForm'}
      responses:
        '200':
          description: The result.
          headers:
            NCD-Reliable: {$ref: '#/components/headers/Reliable'}
            NCD-Warnings: {$ref: '#/components/headers/Warnings'}
            NCD-Split: {$ref: '#/components/headers/SplitFiles'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Distance'}
            multipart/form-data:
              schema: {$ref: '#/components/schemas/AllFormats'}
        '202':
          $ref: '#/components/responses/Accepted'
        default:
          $ref: '#/components/responses/Problem'
  /v1/sweep:
    post:
      operationId: sweep
      tags: [Computations]
      summary: The distance of growing prefixes
      description: Takes `x`, and optionally `y`, or many inputs. Finds the size up to which each codec is acceptable.
      parameters:
        - $ref: '#/components/parameters/codecsParam'
        - $ref: '#/components/parameters/formulaParam'
        - $ref: '#/components/parameters/prepareParam'
        - $ref: '#/components/parameters/encodingParam'
        - $ref: '#/components/parameters/languageParam'
        - $ref: '#/components/parameters/separatorParam'
        - $ref: '#/components/parameters/overheadParam'
        - $ref: '#/components/parameters/pointsParam'
        - $ref: '#/components/parameters/stepParam'
        - $ref: '#/components/parameters/lengthsParam'
        - $ref: '#/components/parameters/editsParam'
        - $ref: '#/components/parameters/seedParam'
        - $ref: '#/components/parameters/corpusParam'
        - name: format
          in: query
          description: The form of the answer. `Accept` works too.
          schema: {type: string, enum: [json, csv, svg, html, all], default: json}
        - $ref: '#/components/parameters/PreferParam'
        - $ref: '#/components/parameters/IdempotencyKeyParam'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Inputs'}
            example:
              x: {text: The quick brown fox jumps over the lazy dog.}
              codec: mix,gzip
              points: 4
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Form'}
      responses:
        '200':
          description: The result.
          headers:
            NCD-Reliable: {$ref: '#/components/headers/Reliable'}
            NCD-Warnings: {$ref: '#/components/headers/Warnings'}
            NCD-Split: {$ref: '#/components/headers/SplitFiles'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Sweep'}
            text/csv:
              schema: {type: string}
            image/svg+xml:
              schema: {type: string}
            text/html:
              schema: {type: string}
            multipart/form-data:
              schema: {$ref: '#/components/schemas/AllFormats'}
        '202':
          $ref: '#/components/responses/Accepted'
        default:
          $ref: '#/components/responses/Problem'
  /v1/audit:
    post:
      operationId: audit
      tags: [Computations]
      summary: Whether codecs are normal compressors on these inputs
      description: Takes three or more inputs. Tries the four axioms of a normal compressor and the properties of a distance.
      parameters:
        - $ref: '#/components/parameters/codecsParam'
        - $ref: '#/components/parameters/formulaParam'
        - $ref: '#/components/parameters/prepareParam'
        - $ref: '#/components/parameters/encodingParam'
        - $ref: '#/components/parameters/languageParam'
        - $ref: '#/components/parameters/separatorParam'
        - $ref: '#/components/parameters/overheadParam'
        - $ref: '#/components/parameters/sampleParam'
        - $ref: '#/components/parameters/seedParam'
        - $ref: '#/components/parameters/corpusParam'
        - $ref: '#/components/parameters/splitParam'
        - $ref: '#/components/parameters/labelsParam'
        - $ref: '#/components/parameters/delimiterParam'
        - $ref: '#/components/parameters/headerParam'
        - $ref: '#/components/parameters/quotesParam'
        - $ref: '#/components/parameters/name_columnParam'
        - $ref: '#/components/parameters/text_columnParam'
        - $ref: '#/components/parameters/label_columnParam'
        - name: format
          in: query
          description: The form of the answer. `Accept` works too.
          schema: {type: string, enum: [json, html, all], default: json}
        - $ref: '#/components/parameters/PreferParam'
        - $ref: '#/components/parameters/IdempotencyKeyParam'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Inputs'}
            example:
              items:
                - {name: cat, label: pets, text: The cat sat on the mat and watched the birds in the garden.}
                - {name: dog, label: pets, text: The dog sat on the mat and watched the cat in the garden.}
                - {name: rise, label: markets, text: Shares rose sharply after the bank cut its interest rate.}
                - {name: fall, label: markets, text: Shares fell sharply after the bank raised its interest rate.}
              codec: mix,gzip
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Form'}
      responses:
        '200':
          description: The result.
          headers:
            NCD-Reliable: {$ref: '#/components/headers/Reliable'}
            NCD-Warnings: {$ref: '#/components/headers/Warnings'}
            NCD-Split: {$ref: '#/components/headers/SplitFiles'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Audit'}
            text/html:
              schema: {type: string}
            multipart/form-data:
              schema: {$ref: '#/components/schemas/AllFormats'}
        '202':
          $ref: '#/components/responses/Accepted'
        default:
          $ref: '#/components/responses/Problem'
  /v1/explain:
    post:
      operationId: explain
      tags: [Computations]
      summary: A teaching model, step by step
      description: Takes a short `x` and optionally `y`, which is otherwise `x` again.
      parameters:
        - $ref: '#/components/parameters/modelParam'
        - $ref: '#/components/parameters/windowParam'
        - $ref: '#/components/parameters/lookaheadParam'
        - $ref: '#/components/parameters/blockParam'
        - $ref: '#/components/parameters/formulaParam'
        - $ref: '#/components/parameters/prepareParam'
        - $ref: '#/components/parameters/encodingParam'
        - $ref: '#/components/parameters/languageParam'
        - name: format
          in: query
          description: The form of the answer. `Accept` works too.
          schema: {type: string, enum: [json, html, all], default: json}
        - $ref: '#/components/parameters/PreferParam'
        - $ref: '#/components/parameters/IdempotencyKeyParam'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PairInputs'}
            example:
              x: {text: drdobbs}
              model: lz77
              window: 7
              lookahead: 3
          multipart/form-data:
            schema: {$ref: '#/components/schemas/PairForm'}
      responses:
        '200':
          description: The result.
          headers:
            NCD-Reliable: {$ref: '#/components/headers/Reliable'}
            NCD-Warnings: {$ref: '#/components/headers/Warnings'}
            NCD-Split: {$ref: '#/components/headers/SplitFiles'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Explanation'}
            text/html:
              schema: {type: string}
            multipart/form-data:
              schema: {$ref: '#/components/schemas/AllFormats'}
        '202':
          $ref: '#/components/responses/Accepted'
        default:
          $ref: '#/components/responses/Problem'
  /v1/matrix:
    post:
      operationId: matrix
      tags: [Computations]
      summary: All distances among many inputs
      description: A square among the inputs, or a rectangle of the inputs (rows, x) against others (columns, y).
      parameters:
        - $ref: '#/components/parameters/codecParam'
        - $ref: '#/components/parameters/formulaParam'
        - $ref: '#/components/parameters/prepareParam'
        - $ref: '#/components/parameters/encodingParam'
        - $ref: '#/components/parameters/languageParam'
        - $ref: '#/components/parameters/separatorParam'
        - $ref: '#/components/parameters/overheadParam'
        - $ref: '#/components/parameters/given_corpusParam'
        - $ref: '#/components/parameters/corpusParam'
        - $ref: '#/components/parameters/againstParam'
        - $ref: '#/components/parameters/condensedParam'
        - $ref: '#/components/parameters/splitParam'
        - $ref: '#/components/parameters/labelsParam'
        - $ref: '#/components/parameters/delimiterParam'
        - $ref: '#/components/parameters/headerParam'
        - $ref: '#/components/parameters/quotesParam'
        - $ref: '#/components/parameters/name_columnParam'
        - $ref: '#/components/parameters/text_columnParam'
        - $ref: '#/components/parameters/label_columnParam'
        - name: format
          in: query
          description: The form of the answer. `Accept` works too.
          schema: {type: string, enum: [json, csv, phylip, nexus, complearn, npy, svg, heatmap, all], default: json}
        - $ref: '#/components/parameters/PreferParam'
        - $ref: '#/components/parameters/IdempotencyKeyParam'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Inputs'}
            example:
              items:
                - {name: cat, label: pets, text: The cat sat on the mat and watched the birds in the garden.}
                - {name: dog, label: pets, text: The dog sat on the mat and watched the cat in the garden.}
                - {name: rise, label: markets, text: Shares rose sharply after the bank cut its interest rate.}
                - {name: fall, label: markets, text: Shares fell sharply after the bank raised its interest rate.}
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Form'}
      responses:
        '200':
          description: The result.
          headers:
            NCD-Reliable: {$ref: '#/components/headers/Reliable'}
            NCD-Warnings: {$ref: '#/components/headers/Warnings'}
            NCD-Split: {$ref: '#/components/headers/SplitFiles'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Matrix'}
            text/csv:
              schema: {type: string}
            text/x-phylip:
              schema: {type: string}
            text/x-nexus:
              schema: {type: string}
            text/x-complearn:
              schema: {type: string}
            application/x-npy:
              schema: {type: string, format: binary}
            image/svg+xml:
              schema: {type: string}
            application/vnd.ncdserver.heatmap+json:
              schema: {$ref: '#/components/schemas/HeatMap'}
            multipart/form-data:
              schema: {$ref: '#/components/schemas/AllFormats'}
        '202':
          $ref: '#/components/responses/Accepted'
        default:
          $ref: '#/components/responses/Problem'
  /v1/tree:
    post:
      operationId: tree
      tags: [Computations]
      summary: A tree of many inputs
      description: Takes many inputs, or a finished `matrix`.
      parameters:
        - $ref: '#/components/parameters/codecParam'
        - $ref: '#/components/parameters/formulaParam'
        - $ref: '#/components/parameters/prepareParam'
        - $ref: '#/components/parameters/encodingParam'
        - $ref: '#/components/parameters/languageParam'
        - $ref: '#/components/parameters/separatorParam'
        - $ref: '#/components/parameters/overheadParam'
        - $ref: '#/components/parameters/given_corpusParam'
        - $ref: '#/components/parameters/corpusParam'
        - $ref: '#/components/parameters/methodParam'
        - name: root
          in: query
          description: 'Where to put the root: midpoint, or an outgroup, by an item''s name or by a label.'
          schema: {type: string}
        - $ref: '#/components/parameters/stepsParam'
        - $ref: '#/components/parameters/seedParam'
        - $ref: '#/components/parameters/splitParam'
        - $ref: '#/components/parameters/labelsParam'
        - $ref: '#/components/parameters/delimiterParam'
        - $ref: '#/components/parameters/headerParam'
        - $ref: '#/components/parameters/quotesParam'
        - $ref: '#/components/parameters/name_columnParam'
        - $ref: '#/components/parameters/text_columnParam'
        - $ref: '#/components/parameters/label_columnParam'
        - name: format
          in: query
          description: The form of the answer. `Accept` works too.
          schema: {type: string, enum: [json, newick, dot, nexus, svg, all], default: json}
        - $ref: '#/components/parameters/PreferParam'
        - $ref: '#/components/parameters/IdempotencyKeyParam'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Inputs'}
            example:
              items:
                - {name: cat, label: pets, text: The cat sat on the mat and watched the birds in the garden.}
                - {name: dog, label: pets, text: The dog sat on the mat and watched the cat in the garden.}
                - {name: rise, label: markets, text: Shares rose sharply after the bank cut its interest rate.}
                - {name: fall, label: markets, text: Shares fell sharply after the bank raised its interest rate.}
              method: nj
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Form'}
      responses:
        '200':
          description: The result.
          headers:
            NCD-Reliable: {$ref: '#/components/headers/Reliable'}
            NCD-Warnings: {$ref: '#/components/headers/Warnings'}
            NCD-Split: {$ref: '#/components/headers/SplitFiles'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tree'}
            text/x-newick:
              schema: {type: string}
            text/vnd.graphviz:
              schema: {type: string}
            text/x-nexus:
              schema: {type: string}
            image/svg+xml:
              schema: {type: string}
            multipart/form-data:
              schema: {$ref: '#/components/schemas/AllFormats'}
        '202':
          $ref: '#/components/responses/Accepted'
        default:
          $ref: '#/components/responses/Problem'
  /v1/search:
    post:
      operationId: search
      tags: [Computations]
      summary: The nearest neighbours of each query
      description: Queries are many inputs or `query_corpus`. With neither, each item of the corpus is sought among the others.
      parameters:
        - $ref: '#/components/parameters/codecParam'
        - $ref: '#/components/parameters/formulaParam'
        - $ref: '#/components/parameters/prepareParam'
        - $ref: '#/components/parameters/encodingParam'
        - $ref: '#/components/parameters/languageParam'
        - $ref: '#/components/parameters/separatorParam'
        - $ref: '#/components/parameters/overheadParam'
        - $ref: '#/components/parameters/given_corpusParam'
        - $ref: '#/components/parameters/corpusParam'
        - $ref: '#/components/parameters/query_corpusParam'
        - $ref: '#/components/parameters/kParam'
        - name: threshold
          in: query
          description: Only neighbours at or under this distance. Up to 0.7, an index finds them in a large corpus.
          schema: {type: number, format: double, minimum: 0, maximum: 1}
        - $ref: '#/components/parameters/exhaustiveParam'
        - $ref: '#/components/parameters/excerptParam'
        - $ref: '#/components/parameters/splitParam'
        - $ref: '#/components/parameters/labelsParam'
        - $ref: '#/components/parameters/delimiterParam'
        - $ref: '#/components/parameters/headerParam'
        - $ref: '#/components/parameters/quotesParam'
        - $ref: '#/components/parameters/name_columnParam'
        - $ref: '#/components/parameters/text_columnParam'
        - $ref: '#/components/parameters/label_columnParam'
        - name: format
          in: query
          description: The form of the answer. `csv` has a line for each neighbour, and `labels` is CSV with a line for each query. `Accept` works too.
          schema: {type: string, enum: [json, csv, labels, all], default: json}
        - $ref: '#/components/parameters/PreferParam'
        - $ref: '#/components/parameters/IdempotencyKeyParam'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Inputs'}
            example:
              items:
                - {name: query, text: Shares rose after the bank held its interest rate.}
              corpus_items:
                - {name: cat, label: pets, text: The cat sat on the mat and watched the birds in the garden.}
                - {name: dog, label: pets, text: The dog sat on the mat and watched the cat in the garden.}
                - {name: rise, label: markets, text: Shares rose sharply after the bank cut its interest rate.}
                - {name: fall, label: markets, text: Shares fell sharply after the bank raised its interest rate.}
              k: 2
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Form'}
      responses:
        '200':
          description: The result.
          headers:
            NCD-Reliable: {$ref: '#/components/headers/Reliable'}
            NCD-Warnings: {$ref: '#/components/headers/Warnings'}
            NCD-Split: {$ref: '#/components/headers/SplitFiles'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Search'}
            text/csv:
              schema: {type: string}
            multipart/form-data:
              schema: {$ref: '#/components/schemas/AllFormats'}
        '202':
          $ref: '#/components/responses/Accepted'
        default:
          $ref: '#/components/responses/Problem'
  /v1/classify:
    post:
      operationId: classify
      tags: [Computations]
      summary: A label for each query, by models of a labelled corpus
      description: >-
        Trains a linear model for each label, and uses no codec or distance. Queries are many inputs or `query_corpus`.
        With neither, the corpus is cross-validated, and its items that have no label are given one.
      parameters:
        - $ref: '#/components/parameters/prepareParam'
        - $ref: '#/components/parameters/encodingParam'
        - $ref: '#/components/parameters/languageParam'
        - $ref: '#/components/parameters/corpusParam'
        - $ref: '#/components/parameters/query_corpusParam'
        - name: top
          in: query
          description: How many of the best labels to give for each query.
          schema: {type: integer, minimum: 1, maximum: 100, default: 3}
        - name: folds
          in: query
          description: With no queries, the parts for cross-validation.
          schema: {type: integer, minimum: 2, maximum: 100, default: 5}
        - $ref: '#/components/parameters/seedParam'
        - name: excerpt
          in: query
          description: How many characters of each text to give with its name.
          schema: {type: integer, minimum: 0, maximum: 1000, default: 80}
        - $ref: '#/components/parameters/splitParam'
        - $ref: '#/components/parameters/labelsParam'
        - $ref: '#/components/parameters/delimiterParam'
        - $ref: '#/components/parameters/headerParam'
        - $ref: '#/components/parameters/quotesParam'
        - $ref: '#/components/parameters/name_columnParam'
        - $ref: '#/components/parameters/text_columnParam'
        - $ref: '#/components/parameters/label_columnParam'
        - name: format
          in: query
          description: The form of the answer. `Accept` works too.
          schema: {type: string, enum: [json, csv, all], default: json}
        - $ref: '#/components/parameters/PreferParam'
        - $ref: '#/components/parameters/IdempotencyKeyParam'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Inputs'}
            example:
              items:
                - {name: query, text: Shares rose after the bank held its interest rate.}
              corpus_items:
                - {name: cat, label: pets, text: The cat sat on the mat and watched the birds in the garden.}
                - {name: dog, label: pets, text: The dog sat on the mat and watched the cat in the garden.}
                - {name: rise, label: markets, text: Shares rose sharply after the bank cut its interest rate.}
                - {name: fall, label: markets, text: Shares fell sharply after the bank raised its interest rate.}
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Form'}
      responses:
        '200':
          description: The result.
          headers:
            NCD-Reliable: {$ref: '#/components/headers/Reliable'}
            NCD-Warnings: {$ref: '#/components/headers/Warnings'}
            NCD-Split: {$ref: '#/components/headers/SplitFiles'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Classification'}
            text/csv:
              schema: {type: string}
            multipart/form-data:
              schema: {$ref: '#/components/schemas/AllFormats'}
        '202':
          $ref: '#/components/responses/Accepted'
        default:
          $ref: '#/components/responses/Problem'
  /v1/overlap:
    post:
      operationId: overlap
      tags: [Computations]
      summary: The passages that two inputs share
      description: >-
        Takes `x` and `y`, and optionally `given`. Gives the passages, how much of each input they cover, and how alike
        they are. For genomes those are the aligned fractions and the average nucleotide identity.
      parameters:
        - $ref: '#/components/parameters/prepareParam'
        - $ref: '#/components/parameters/encodingParam'
        - $ref: '#/components/parameters/languageParam'
        - $ref: '#/components/parameters/given_corpusParam'
        - name: min_bytes
          in: query
          description: The shortest passage. By default it is whatever is more than a stock phrase or a chance match.
          schema: {type: integer, minimum: 12}
        - name: max_passages
          in: query
          description: How many of the longest passages to list. The figures count them all.
          schema: {type: integer, minimum: 0, maximum: 100000, default: 1000}
        - name: excerpt
          in: query
          description: How many characters of each passage to give.
          schema: {type: integer, minimum: 0, maximum: 1000, default: 80}
        - name: texts
          in: query
          description: Gives both prepared texts in JSON too, cut at the passages.
          schema: {type: boolean, default: false}
        - name: format
          in: query
          description: The form of the answer. `html` has the texts side by side, and `svg` is a dot plot. `Accept` works too.
          schema: {type: string, enum: [json, csv, html, svg, all], default: json}
        - $ref: '#/components/parameters/PreferParam'
        - $ref: '#/components/parameters/IdempotencyKeyParam'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PairInputs'}
            example:
              x: {text: 'The paper wrote that the harbour master closed the port on Tuesday after a storm drove two boats onto the rocks.'}
              y: {text: 'Ferries were late, for the harbour master closed the port on Monday after a storm drove two boats onto the rocks.'}
          multipart/form-data:
            schema: {$ref: '#/components/schemas/PairForm'}
      responses:
        '200':
          description: The result.
          headers:
            NCD-Reliable: {$ref: '#/components/headers/Reliable'}
            NCD-Warnings: {$ref: '#/components/headers/Warnings'}
            NCD-Split: {$ref: '#/components/headers/SplitFiles'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Overlap'}
            text/csv:
              schema: {type: string}
            text/html:
              schema: {type: string}
            image/svg+xml:
              schema: {type: string}
            multipart/form-data:
              schema: {$ref: '#/components/schemas/AllFormats'}
        '202':
          $ref: '#/components/responses/Accepted'
        default:
          $ref: '#/components/responses/Problem'
  /v1/groups:
    post:
      operationId: groups
      tags: [Computations]
      summary: The near-copies among many inputs
      description: >-
        The pairs within a threshold, among the inputs or between them and others, and the groups that those pairs join.
        A small set is measured in full. In a large one an index chooses the pairs to measure, and can miss a few.
        Each distance is that of `/v1/ncd`. Inputs of equal content are paired only with the first of them.
      parameters:
        - $ref: '#/components/parameters/codecParam'
        - $ref: '#/components/parameters/formulaParam'
        - $ref: '#/components/parameters/prepareParam'
        - $ref: '#/components/parameters/encodingParam'
        - $ref: '#/components/parameters/languageParam'
        - $ref: '#/components/parameters/separatorParam'
        - $ref: '#/components/parameters/overheadParam'
        - $ref: '#/components/parameters/corpusParam'
        - $ref: '#/components/parameters/againstParam'
        - $ref: '#/components/parameters/given_corpusParam'
        - name: threshold
          in: query
          description: Only pairs at or under this distance. The index serves up to 0.7.
          schema: {type: number, format: double, minimum: 0, maximum: 1, default: 0.5}
        - $ref: '#/components/parameters/exhaustiveParam'
        - name: max_pairs
          in: query
          description: How many of the closest pairs to list. The groups follow all of them.
          schema: {type: integer, minimum: 1, maximum: 2000000, default: 100000}
        - name: overlap
          in: query
          description: Adds `x_in_y`, `y_in_x` and `identity` to each pair, as `/v1/overlap` gives them.
          schema: {type: boolean, default: false}
        - $ref: '#/components/parameters/excerptParam'
        - $ref: '#/components/parameters/splitParam'
        - $ref: '#/components/parameters/labelsParam'
        - $ref: '#/components/parameters/delimiterParam'
        - $ref: '#/components/parameters/headerParam'
        - $ref: '#/components/parameters/quotesParam'
        - $ref: '#/components/parameters/name_columnParam'
        - $ref: '#/components/parameters/text_columnParam'
        - $ref: '#/components/parameters/label_columnParam'
        - name: format
          in: query
          description: The form of the answer. `csv` has the pairs, and `members` is a CSV of the groups. `Accept` works too.
          schema: {type: string, enum: [json, csv, members, html, all], default: json}
        - $ref: '#/components/parameters/PreferParam'
        - $ref: '#/components/parameters/IdempotencyKeyParam'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Inputs'}
            example:
              items:
                - {name: report, text: The harbour master closed the port on Tuesday after a storm drove two boats onto the rocks.}
                - {name: edited, text: The harbour master closed the port on Monday after a storm drove three boats onto the rocks.}
                - {name: recipe, text: Whisk the eggs with the sugar until they are pale and bake for twenty minutes.}
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Form'}
      responses:
        '200':
          description: The result.
          headers:
            NCD-Reliable: {$ref: '#/components/headers/Reliable'}
            NCD-Warnings: {$ref: '#/components/headers/Warnings'}
            NCD-Split: {$ref: '#/components/headers/SplitFiles'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Groups'}
            text/csv:
              schema: {type: string}
            text/html:
              schema: {type: string}
            multipart/form-data:
              schema: {$ref: '#/components/schemas/AllFormats'}
        '202':
          $ref: '#/components/responses/Accepted'
        default:
          $ref: '#/components/responses/Problem'
  /v1/access:
    get:
      operationId: getAccess
      tags: [Service]
      summary: What the caller may do
      responses:
        '200':
          description: The caller's role.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Access'}
        default:
          $ref: '#/components/responses/Problem'
  /v1/item:
    post:
      operationId: extractItem
      tags: [Items]
      summary: One row, record or archived file, by the name that a result gave it
      description: Takes `files`, and splits them as a computation does.
      parameters:
        - name: name
          in: query
          required: true
          description: The item's name.
          schema: {type: string}
        - $ref: '#/components/parameters/splitParam'
        - $ref: '#/components/parameters/encodingParam'
        - $ref: '#/components/parameters/delimiterParam'
        - $ref: '#/components/parameters/headerParam'
        - $ref: '#/components/parameters/quotesParam'
        - $ref: '#/components/parameters/name_columnParam'
        - $ref: '#/components/parameters/text_columnParam'
        - $ref: '#/components/parameters/label_columnParam'
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [files]
              properties:
                files: {type: array, items: {type: string, format: binary}}
      responses:
        '200':
          description: The item, before it is prepared.
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
        default:
          $ref: '#/components/responses/Problem'
  /v1/codecs:
    get:
      operationId: listCodecs
      tags: [Service]
      summary: Each codec's levels, version and reach
      responses:
        '200':
          description: The codecs.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CodecList'}
        default:
          $ref: '#/components/responses/Problem'
  /v1/objects:
    post:
      operationId: createObject
      tags: [Stored data]
      summary: Store the body as an object
      requestBody:
        content:
          application/octet-stream:
            schema: {type: string, format: binary}
      responses:
        '201':
          description: The object is on disk.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StoredObject'}
        default:
          $ref: '#/components/responses/Problem'
  /v1/objects/{sha256}:
    parameters:
      - $ref: '#/components/parameters/sha256Param'
    get:
      operationId: getObject
      tags: [Stored data]
      summary: An object, as it was sent
      responses:
        '200':
          description: The object.
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
        default:
          $ref: '#/components/responses/Problem'
    delete:
      operationId: deleteObject
      tags: [Stored data]
      summary: Delete an object that no corpus holds
      responses:
        '204':
          description: Deleted.
        default:
          $ref: '#/components/responses/Problem'
  /v1/corpora:
    get:
      operationId: listCorpora
      tags: [Stored data]
      summary: The stored and mounted corpora, by name
      parameters:
        - $ref: '#/components/parameters/limitParam'
        - $ref: '#/components/parameters/afterParam'
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CorpusPage'}
        default:
          $ref: '#/components/responses/Problem'
  /v1/corpora/{corpus}:
    parameters:
      - $ref: '#/components/parameters/corpusNameParam'
    get:
      operationId: getCorpus
      tags: [Stored data]
      summary: A corpus's size and labels
      responses:
        '200':
          description: The corpus.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Corpus'}
        default:
          $ref: '#/components/responses/Problem'
    delete:
      operationId: deleteCorpus
      tags: [Stored data]
      summary: Delete a corpus, and free the objects that only it holds
      responses:
        '204':
          description: Deleted.
        default:
          $ref: '#/components/responses/Problem'
  /v1/corpora/{corpus}/objects:
    parameters:
      - $ref: '#/components/parameters/corpusNameParam'
    get:
      operationId: listMembers
      tags: [Stored data]
      summary: A corpus's objects, by name
      parameters:
        - name: name
          in: query
          description: Lists only those with this in their name, in any case.
          schema: {type: string}
        - name: label
          in: query
          description: Lists only those with this label.
          schema: {type: string}
        - name: excerpt
          in: query
          description: >-
            How many characters of each text to give, as it is compared. A page reads its first member and up to 32 MiB
            of the others, and the rest get no excerpt.
          schema: {type: integer, minimum: 0, maximum: 10000, default: 0}
        - $ref: '#/components/parameters/limitParam'
        - $ref: '#/components/parameters/afterParam'
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/MemberPage'}
        default:
          $ref: '#/components/responses/Problem'
  /v1/corpora/{corpus}/objects/{name}:
    parameters:
      - $ref: '#/components/parameters/corpusNameParam'
      - $ref: '#/components/parameters/memberNameParam'
    put:
      operationId: putMember
      tags: [Stored data]
      summary: Store the body under a name
      parameters:
        - $ref: '#/components/parameters/labelParam'
      requestBody:
        content:
          application/octet-stream:
            schema: {type: string, format: binary}
      responses:
        '200':
          description: Replaced.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Member'}
        '201':
          description: Created, with the corpus if need be.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Member'}
        default:
          $ref: '#/components/responses/Problem'
    get:
      operationId: getMember
      tags: [Stored data]
      summary: An object of a corpus, as it was sent
      responses:
        '200':
          description: The object.
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
        default:
          $ref: '#/components/responses/Problem'
    patch:
      operationId: patchMember
      tags: [Stored data]
      summary: Change a member's label
      description: The label comes in the query or in the body. An empty one takes the label away.
      parameters:
        - $ref: '#/components/parameters/labelParam'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/LabelChange'}
            example: {label: sport}
      responses:
        '200':
          description: The member as it is now.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Member'}
        default:
          $ref: '#/components/responses/Problem'
    delete:
      operationId: deleteMember
      tags: [Stored data]
      summary: Take an object out of a corpus
      responses:
        '204':
          description: Deleted.
        default:
          $ref: '#/components/responses/Problem'
  /v1/corpora/{corpus}/excerpts/{name}:
    parameters:
      - $ref: '#/components/parameters/corpusNameParam'
      - $ref: '#/components/parameters/memberNameParam'
    get:
      operationId: getMemberExcerpt
      tags: [Stored data]
      summary: The first 10,000 characters of a member, as it is compared
      responses:
        '200':
          description: The text, with an ellipsis where it goes on. It is empty for a member that is no text.
          content:
            text/plain:
              schema: {type: string}
        default:
          $ref: '#/components/responses/Problem'
  /v1/corpora/{corpus}/import:
    parameters:
      - $ref: '#/components/parameters/corpusNameParam'
    post:
      operationId: importCorpus
      tags: [Stored data]
      summary: Import files, all or nothing
      description: Takes plain files, and splits tar, zip, FASTA, GenBank, EMBL, CSV, TSV and JSON Lines. Creates the corpus if need be.
      parameters:
        - $ref: '#/components/parameters/labelParam'
        - name: replace
          in: query
          description: Let it replace members that have other content. Without this, such an import is a 409.
          schema: {type: boolean, default: false}
        - $ref: '#/components/parameters/encodingParam'
        - $ref: '#/components/parameters/splitParam'
        - $ref: '#/components/parameters/labelsParam'
        - $ref: '#/components/parameters/delimiterParam'
        - $ref: '#/components/parameters/headerParam'
        - $ref: '#/components/parameters/quotesParam'
        - $ref: '#/components/parameters/name_columnParam'
        - $ref: '#/components/parameters/text_columnParam'
        - $ref: '#/components/parameters/label_columnParam'
        - $ref: '#/components/parameters/IdempotencyKeyParam'
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema: {$ref: '#/components/schemas/ImportForm'}
      responses:
        '200':
          description: Everything is on disk.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Import'}
        default:
          $ref: '#/components/responses/Problem'
  /v1/corpora/{corpus}/import/cancel:
    parameters:
      - $ref: '#/components/parameters/corpusNameParam'
    post:
      operationId: cancelImport
      tags: [Stored data]
      summary: Make sure that an import is not stored
      description: >-
        Send the `Idempotency-Key` of the import, before, during or after it. Where it is too late, the answer is 409
        `already_stored`.
      parameters:
        - $ref: '#/components/parameters/IdempotencyKeyParam'
      responses:
        '204':
          description: Nothing of the import is stored, or will be.
        default:
          $ref: '#/components/responses/Problem'
  /v1/jobs:
    get:
      operationId: listJobs
      tags: [Jobs]
      summary: Jobs, newest first
      parameters:
        - $ref: '#/components/parameters/stateParam'
        - $ref: '#/components/parameters/limitParam'
        - $ref: '#/components/parameters/afterParam'
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/JobPage'}
        default:
          $ref: '#/components/responses/Problem'
  /v1/jobs/{id}:
    parameters:
      - $ref: '#/components/parameters/jobIDParam'
    get:
      operationId: getJob
      tags: [Jobs]
      summary: A job's state and progress
      responses:
        '200':
          description: The job.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Job'}
        default:
          $ref: '#/components/responses/Problem'
    delete:
      operationId: deleteJob
      tags: [Jobs]
      summary: Cancel a job and delete its result
      responses:
        '204':
          description: Deleted.
        default:
          $ref: '#/components/responses/Problem'
  /v1/jobs/{id}/result:
    parameters:
      - $ref: '#/components/parameters/jobIDParam'
    get:
      operationId: getJobResult
      tags: [Jobs]
      summary: What the direct call would have answered
      parameters:
        - name: format
          in: query
          description: By default the format that the job was sent with. `Accept` works too.
          schema: {type: string}
      responses:
        '200':
          description: The result, in any format of its computation.
          content:
            application/json:
              schema:
                x-go-type: json.RawMessage
                anyOf:
                  - $ref: '#/components/schemas/Distance'
                  - $ref: '#/components/schemas/Sweep'
                  - $ref: '#/components/schemas/Audit'
                  - $ref: '#/components/schemas/Explanation'
                  - $ref: '#/components/schemas/Matrix'
                  - $ref: '#/components/schemas/Tree'
                  - $ref: '#/components/schemas/Search'
                  - $ref: '#/components/schemas/Classification'
                  - $ref: '#/components/schemas/Groups'
                  - $ref: '#/components/schemas/Overlap'
            application/vnd.ncdserver.heatmap+json:
              schema: {$ref: '#/components/schemas/HeatMap'}
            multipart/form-data:
              schema: {$ref: '#/components/schemas/AllFormats'}
            text/csv:
              schema: {type: string}
            image/svg+xml:
              schema: {type: string}
            text/html:
              schema: {type: string}
            text/x-phylip:
              schema: {type: string}
            text/x-nexus:
              schema: {type: string}
            text/x-complearn:
              schema: {type: string}
            application/x-npy:
              schema: {type: string, format: binary}
            text/x-newick:
              schema: {type: string}
            text/vnd.graphviz:
              schema: {type: string}
        default:
          $ref: '#/components/responses/Problem'
  /v1/jobs/{id}/events:
    parameters:
      - $ref: '#/components/parameters/jobIDParam'
    get:
      operationId: getJobEvents
      tags: [Jobs]
      summary: Server-sent progress
      responses:
        '200':
          description: Each event's data is the job. The stream ends when the job does, with the id `ended`.
          content:
            text/event-stream:
              schema: {type: string}
        '204':
          description: The request has that id as its `Last-Event-ID`, so there is no more to tell.
        default:
          $ref: '#/components/responses/Problem'
  /v1/jobs/{id}/cancel:
    parameters:
      - $ref: '#/components/parameters/jobIDParam'
    post:
      operationId: cancelJob
      tags: [Jobs]
      summary: Stop a job
      responses:
        '200':
          description: The job.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Job'}
        default:
          $ref: '#/components/responses/Problem'
  /healthz:
    get:
      operationId: getHealth
      tags: [Service]
      summary: Whether the process is alive
      security: []
      responses:
        '200':
          description: It is.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Status'}
        default:
          $ref: '#/components/responses/Problem'
  /readyz:
    get:
      operationId: getReadiness
      tags: [Service]
      summary: Whether the server takes work
      security: []
      responses:
        '200':
          description: It does.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Status'}
        default:
          $ref: '#/components/responses/Problem'
  /metrics:
    get:
      operationId: getMetrics
      tags: [Service]
      summary: Prometheus metrics
      responses:
        '200':
          description: The text exposition format.
          content:
            text/plain:
              schema: {type: string}
        default:
          $ref: '#/components/responses/Problem'
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Needed where the server has a token.}
  headers:
    SplitFiles:
      description: The first of the files that were split, if any was, as the JSON of `split` in ASCII.
      schema: {type: string}
    Reliable:
      description: The result's `reliable`, for formats that have no place for it.
      schema: {type: boolean}
    Warnings:
      description: The result's `warnings` as a JSON array in ASCII, cut to 3,000 bytes.
      schema: {type: string}
  responses:
    Problem:
      description: 400 or 422 for a bad request, 401, 403, 404, 405, 408, 409, 413 past a limit, 415, 429 when full, 500, 503, 507.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Accepted:
      description: The job is on disk.
      headers:
        Location:
          schema: {type: string}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Job'}
  parameters:
    codecParam:
      name: codec
      in: query
      description: NAME or NAME:LEVEL, where a level is a number, `best` (the default) or `fast`.
      schema: {type: string, default: mix}
    codecsParam:
      name: codec
      in: query
      description: One or more of NAME or NAME:LEVEL, separated by commas.
      schema: {type: string, default: mix}
    formulaParam:
      name: formula
      in: query
      description: '`max` is max{C(xy)−C(x), C(yx)−C(y)} / max{C(x),C(y)}. `classic` is (C(xy)−min)/max, as in CompLearn. `min` is classic with the smaller order, and `mean` with the mean of both. `contained` is min{(C(yx)−C(y))/C(x), (C(xy)−C(x))/C(y)}, which is near 0 where either input lies inside the other.'
      schema: {type: string, enum: [max, classic, min, mean, contained], default: max}
    prepareParam:
      name: prepare
      in: query
      description: '`auto` compares contents, however they were packed or saved: documents by their text, and sequence files by their sequences. `code` also drops the comments and layout of source code, and makes every name the same. `none` compares the bytes as sent.'
      schema: {type: string, enum: [auto, code, none], default: auto}
    encodingParam:
      name: encoding
      in: query
      description: 'The encoding of texts and tables that are not UTF-8 and have no byte-order mark: a WHATWG label such as `windows-1251`.'
      schema: {type: string}
    languageParam:
      name: language
      in: query
      description: "With `prepare=code`, the programming language, by name or by extension, such as `java`. By default each file's name tells."
      schema: {type: string}
    separatorParam:
      name: separator
      in: query
      description: Text put between x and y.
      schema: {type: string}
    overheadParam:
      name: overhead
      in: query
      description: '`include`; `exclude` takes the container''s fixed bytes out of every size; a signed number is added to every size.'
      schema: {type: string, default: include}
    pointsParam:
      name: points
      in: query
      description: How many evenly spaced lengths to measure. `step` or `lengths` takes the place of the default.
      schema: {type: integer, minimum: 1, default: 64}
    stepParam:
      name: step
      in: query
      description: Measure every multiple of this many bytes.
      schema: {type: integer, minimum: 1}
    lengthsParam:
      name: lengths
      in: query
      description: The lengths to measure in bytes, separated by commas.
      schema: {type: string}
    editsParam:
      name: edits
      in: query
      description: Makes y a seeded copy of x with this share of its bytes changed.
      schema: {type: number, format: double, minimum: 0, maximum: 1}
    seedParam:
      name: seed
      in: query
      description: The same seed gives the same answer.
      schema: {type: integer, minimum: 0, default: 1}
    sampleParam:
      name: sample
      in: query
      description: Of more inputs than this, a seeded sample is audited.
      schema: {type: integer, minimum: 3, maximum: 100, default: 24}
    corpusParam:
      name: corpus
      in: query
      description: A mounted or stored corpus. It is the inputs, or what `search` searches and `classify` learns from.
      schema: {type: string}
    againstParam:
      name: against
      in: query
      description: A corpus to compare the inputs with. In a matrix, its objects are the columns.
      schema: {type: string}
    given_corpusParam:
      name: given_corpus
      in: query
      description: A corpus whose objects are the template, in place of the inputs `given`.
      schema: {type: string}
    query_corpusParam:
      name: query_corpus
      in: query
      description: A corpus whose objects are the queries.
      schema: {type: string}
    condensedParam:
      name: condensed
      in: query
      description: Gives the upper triangle as one vector, as SciPy's `pdist` does, in JSON and npy.
      schema: {type: boolean, default: false}
    modelParam:
      name: model
      in: query
      description: The teaching model.
      schema: {type: string, enum: [lz77, blocksort], default: lz77}
    windowParam:
      name: window
      in: query
      description: How far back `lz77` looks, in characters.
      schema: {type: integer, minimum: 1, maximum: 1048576, default: 32}
    lookaheadParam:
      name: lookahead
      in: query
      description: The longest match of `lz77`, in characters.
      schema: {type: integer, minimum: 1, maximum: 1048576, default: 16}
    blockParam:
      name: block
      in: query
      description: The block length of `blocksort`, in characters.
      schema: {type: integer, minimum: 1, maximum: 1048576, default: 16}
    methodParam:
      name: method
      in: query
      description: Neighbour joining, UPGMA, or Cilibrasi and Vitányi's quartet method.
      schema: {type: string, enum: [nj, upgma, quartet], default: nj}
    stepsParam:
      name: steps
      in: query
      description: The quartet search's budget. The default follows the number of items.
      schema: {type: integer, minimum: 1, maximum: 2147483647}
    exhaustiveParam:
      name: exhaustive
      in: query
      description: >-
        Under a threshold, whether to measure every pair, or only the candidates of an index. By default the index serves a
        large set under `mix`, up to a threshold of 0.7.
      schema: {type: boolean}
    excerptParam:
      name: excerpt
      in: query
      description: How many characters of each text to give with its name.
      schema: {type: integer, minimum: 0, maximum: 1000, default: 0}
    kParam:
      name: k
      in: query
      description: How many neighbours to find.
      schema: {type: integer, minimum: 1, maximum: 1000, default: 5}
    splitParam:
      name: split
      in: query
      description: >-
        `auto` splits tables into rows, and an archive or sequence file that is sent alone into its files or records.
        `all` splits each of several too. `folders` makes one item of each subfolder. `none` keeps files whole.
      schema: {type: string, enum: [auto, all, folders, none], default: auto}
    quotesParam:
      name: quotes
      in: query
      description: Whether quotes enclose a table's cells, or are part of its texts. Needed only where that is unclear.
      schema: {type: boolean}
    labelsParam:
      name: labels
      in: query
      description: '`folder` labels each file with the name of the folder that holds it.'
      schema: {type: string, enum: [none, folder], default: none}
    delimiterParam:
      name: delimiter
      in: query
      description: A table's separator, one character or `tab`. With it, a file of any name that fits is a table.
      schema: {type: string}
    headerParam:
      name: header
      in: query
      description: Whether a table has a header. By default it has. Where all columns are given by number, only a row of known headings is one.
      schema: {type: boolean}
    name_columnParam:
      name: name_column
      in: query
      description: The column of names in a table, by header or by number from 1, or the key in JSON Lines.
      schema: {type: string}
    text_columnParam:
      name: text_column
      in: query
      description: The column of texts in a table, by header or by number from 1, or the key in JSON Lines.
      schema: {type: string}
    label_columnParam:
      name: label_column
      in: query
      description: The column of labels in a table, by header or by number from 1, or the key in JSON Lines.
      schema: {type: string}
    labelParam:
      name: label
      in: query
      description: The label of what is stored, where it brings none.
      schema: {type: string}
    limitParam:
      name: limit
      in: query
      description: The most entries on a page.
      schema: {type: integer, minimum: 1, default: 100, maximum: 10000}
    afterParam:
      name: after
      in: query
      description: The `next` of the page before.
      schema: {type: string}
    stateParam:
      name: state
      in: query
      description: Lists only jobs in this state.
      schema: {$ref: '#/components/schemas/JobState'}
    PreferParam:
      name: Prefer
      in: header
      description: '`respond-async` makes the computation a job.'
      schema: {type: string}
    IdempotencyKeyParam:
      name: Idempotency-Key
      in: header
      description: A job or an import that one token sends again under the same key is not done again.
      schema: {type: string, maxLength: 255}
    sha256Param:
      name: sha256
      in: path
      required: true
      description: The SHA-256 of the object, in hex.
      schema: {type: string}
    corpusNameParam:
      name: corpus
      in: path
      required: true
      description: The name of the corpus.
      schema: {type: string}
    memberNameParam:
      name: name
      in: path
      required: true
      description: The name in the corpus, with any slash written as %2F.
      schema: {type: string}
    jobIDParam:
      name: id
      in: path
      required: true
      description: The job's id.
      schema: {type: string}
  schemas:
    Input:
      description: Exactly one of text, base64 and ref. A string is never taken for a path or a URL.
      type: object
      properties:
        text: {type: string}
        base64: {type: string, format: byte}
        ref: {type: string, description: 'CORPUS/NAME or sha256:HEX'}
        name: {type: string, x-go-type-skip-optional-pointer: true}
        label: {type: string, x-go-type-skip-optional-pointer: true}
    PairInputs:
      description: Two inputs, and any options.
      type: object
      required: [x]
      properties:
        x: {$ref: '#/components/schemas/Input'}
        'y': {$ref: '#/components/schemas/Input'}
        given: {type: array, items: {$ref: '#/components/schemas/Input'}, x-go-type-skip-optional-pointer: true, description: 'A template g, which counts for nothing: every C(s) becomes C(gs)−C(g).'}
    PairForm:
      description: Two inputs, each a file or a reference, and any options.
      type: object
      properties:
        x: {type: string, format: binary}
        'y': {type: string, format: binary}
        x_ref: {type: string}
        y_ref: {type: string}
        given: {type: array, items: {type: string, format: binary}, x-go-type-skip-optional-pointer: true, description: 'A template g, which counts for nothing: every C(s) becomes C(gs)−C(g).'}
    Inputs:
      description: The inputs that the computation takes, and any options.
      type: object
      properties:
        x: {$ref: '#/components/schemas/Input'}
        'y': {$ref: '#/components/schemas/Input'}
        items: {type: array, items: {$ref: '#/components/schemas/Input'}, x-go-type-skip-optional-pointer: true}
        against_items: {type: array, items: {$ref: '#/components/schemas/Input'}, x-go-type-skip-optional-pointer: true, description: 'What to compare the inputs with, in place of `against`.'}
        corpus_items: {type: array, items: {$ref: '#/components/schemas/Input'}, x-go-type-skip-optional-pointer: true, description: 'What `search` searches or `classify` learns from, in place of `corpus`.'}
        given: {type: array, items: {$ref: '#/components/schemas/Input'}, x-go-type-skip-optional-pointer: true, description: 'A template g, which counts for nothing: every C(s) becomes C(gs)−C(g).'}
        labels_file: {$ref: '#/components/schemas/Input'}
        matrix: {x-go-type: json.RawMessage, x-go-type-skip-optional-pointer: true, description: 'For a tree: the JSON of a matrix, or an Input that holds one as JSON, CSV, PHYLIP or CompLearn text.'}
    Form:
      description: The inputs that the computation takes, named by their file names, and any options.
      type: object
      properties:
        x: {type: string, format: binary}
        'y': {type: string, format: binary}
        x_ref: {type: string}
        y_ref: {type: string}
        files: {type: array, items: {type: string, format: binary}, x-go-type-skip-optional-pointer: true}
        against_files: {type: array, items: {type: string, format: binary}, x-go-type-skip-optional-pointer: true}
        corpus_files: {type: array, items: {type: string, format: binary}, x-go-type-skip-optional-pointer: true}
        given: {type: array, items: {type: string, format: binary}, x-go-type-skip-optional-pointer: true, description: 'A template g, which counts for nothing: every C(s) becomes C(gs)−C(g).'}
        matrix: {type: string, format: binary}
        matrix_ref: {type: string}
        labels_file: {type: string, format: binary, description: 'A table of names and labels for the items.'}
        labels_file_ref: {type: string}
    ImportForm:
      description: Any options, and then the files.
      type: object
      required: [files]
      properties:
        labels_file: {type: string, format: binary, description: 'A table of names and labels for the items.'}
        files: {type: array, items: {type: string, format: binary}}
    Problem:
      description: An error, as in RFC 9457.
      type: object
      required: [type, title, status, code, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        code: {type: string, description: 'Stable, for programs.'}
        detail: {type: string, description: 'The cause and the cure.'}
        request_id: {type: string, x-go-type-skip-optional-pointer: true}
    Access:
      description: What a caller may do.
      type: object
      required: [role]
      properties:
        role:
          type: string
          description: '`open` where the server has no tokens, and otherwise the kind of token.'
          enum: [open, full, read]
        token_id:
          type: string
          description: The first 8 hex digits of the token's SHA-256.
          x-go-name: TokenID
          x-go-type-skip-optional-pointer: true
    Status:
      description: The server's state.
      type: object
      required: [status, version]
      properties:
        status: {type: string}
        version: {type: string}
    Options:
      description: The options that made a result, defaults too, as text that can be sent again. Corpora and `format` are left out.
      type: object
      additionalProperties: {type: string}
      x-go-type-skip-optional-pointer: true
    Warning:
      description: Something to know about a result. Each code but empty_input, not_source_code, renamed, crowded, pairs_left_out, passages_left_out, little_aligned, negative_branches, label_not_learnt, close_call, left_out, kept_whole, labels_not_found, similar_labels and unmatched_labels makes it unreliable.
      type: object
      required: [code, message]
      properties:
        code: {type: string, enum: [window_exceeded, codec_blind, overhead_dominates, already_compressed, unread_format, not_utf8, unassembled_reads, unknown_language, not_source_code, opposite_strands, missing_bases, mostly_missing, all_template, empty_input, renamed, crowded, pairs_left_out, pairs_missed, passages_left_out, little_aligned, negative_branches, label_not_learnt, close_call, mostly_close_calls, left_out, kept_whole, labels_not_found, similar_labels, unmatched_labels]}
        message: {type: string, description: 'What happened, and what to send instead.'}
        codec: {type: string, x-go-type-skip-optional-pointer: true}
        items: {type: array, items: {type: string}, x-go-type-skip-optional-pointer: true, description: 'The first 20 of the items concerned.'}
        count: {type: integer, x-go-type-skip-optional-pointer: true, description: 'How many items are concerned.'}
    InputInfo:
      description: An input as it was compared.
      type: object
      required: [name, bytes, sha256, prepared]
      properties:
        name: {type: string}
        bytes: {type: integer, format: int64, description: 'The size in bytes after preparation.'}
        sha256: {type: string, description: 'Of the bytes as sent.'}
        prepared: {type: array, items: {type: string}, description: 'The steps that changed something.'}
        description: {type: string, x-go-type-skip-optional-pointer: true, description: 'For a single sequence, its header after the first word.'}
    Compressed:
      description: C(x), C(y), C(xy) and C(yx), in bytes and with `overhead` applied. In an explanation they are in its `unit`.
      type: object
      required: [x, 'y', xy, yx]
      properties:
        x: {type: number, format: double}
        'y': {type: number, format: double}
        xy: {type: number, format: double}
        yx: {type: number, format: double}
    Distance:
      description: The distance of a pair. Sizes are in bytes.
      type: object
      required: [ncd, codec, codec_version, formula, x, 'y', compressed, reliable, warnings]
      properties:
        ncd: {type: number, format: double, description: 'The formula applied to `compressed`, never clamped.'}
        codec: {type: string}
        codec_version: {type: string}
        formula: {type: string}
        x: {$ref: '#/components/schemas/InputInfo'}
        'y': {$ref: '#/components/schemas/InputInfo'}
        compressed: {$ref: '#/components/schemas/Compressed'}
        options: {$ref: '#/components/schemas/Options'}
        split: {$ref: '#/components/schemas/SplitList'}
        skipped: {$ref: '#/components/schemas/SkippedList'}
        skipped_count: {type: integer, x-go-type-skip-optional-pointer: true}
        reliable: {type: boolean}
        warnings: {type: array, items: {$ref: '#/components/schemas/Warning'}}
    Passage:
      description: A stretch of x and one of y that are alike. Places are bytes of the prepared content, and ends are exclusive.
      type: object
      required: [x_start, x_end, y_start, y_end, reverse, identity]
      properties:
        x_start: {type: integer}
        x_end: {type: integer}
        y_start: {type: integer}
        y_end: {type: integer}
        reverse: {type: boolean, description: 'Whether y has the reverse complement, so that `y_start` faces `x_end`.'}
        identity: {type: number, format: double}
        excerpt: {$ref: '#/components/schemas/Excerpt'}
        x_record: {type: string, x-go-type-skip-optional-pointer: true, description: 'Where x has several sequences or files: the one that holds the passage.'}
        x_offset: {type: integer, description: 'The start within `x_record`.'}
        y_record: {type: string, x-go-type-skip-optional-pointer: true}
        y_offset: {type: integer}
    Stretch:
      description: A part of an input's prepared content. Each begins where the one before ends.
      type: object
      required: [start, end, text]
      properties:
        start: {type: integer}
        end: {type: integer}
        text: {type: string}
        left_out: {type: integer, x-go-type-skip-optional-pointer: true, description: 'In a long input: the bytes between `text` and `tail`.'}
        tail: {type: string, x-go-type-skip-optional-pointer: true}
        passages: {type: array, items: {type: integer}, x-go-type-skip-optional-pointer: true, description: 'Indexes in `passages`.'}
        template: {type: boolean, x-go-type-skip-optional-pointer: true}
    Overlap:
      description: What two inputs share.
      type: object
      required: [x_in_y, y_in_x, identity, x, 'y', sequences, passages_found, passages, reliable, warnings]
      properties:
        x_in_y: {type: number, format: double, description: 'The share of x that lies in a passage. The template and runs of N count as no part of x.'}
        y_in_x: {type: number, format: double}
        identity: {type: number, format: double, description: 'Equal bytes over aligned columns, gaps counted. It is 0 where there is no passage.'}
        x: {$ref: '#/components/schemas/InputInfo'}
        'y': {$ref: '#/components/schemas/InputInfo'}
        x_template_bytes: {type: integer, x-go-type-skip-optional-pointer: true, description: 'How much of x comes from the template.'}
        y_template_bytes: {type: integer, x-go-type-skip-optional-pointer: true}
        sequences: {type: boolean, description: 'Whether both inputs are nucleotides.'}
        passages_found: {type: integer}
        passages: {type: array, items: {$ref: '#/components/schemas/Passage'}, description: 'The longest, in the order of x.'}
        x_text: {type: array, items: {$ref: '#/components/schemas/Stretch'}, x-go-type-skip-optional-pointer: true, description: 'With `texts=true`, unless x is binary.'}
        y_text: {type: array, items: {$ref: '#/components/schemas/Stretch'}, x-go-type-skip-optional-pointer: true}
        options: {$ref: '#/components/schemas/Options'}
        split: {$ref: '#/components/schemas/SplitList'}
        skipped: {$ref: '#/components/schemas/SkippedList'}
        skipped_count: {type: integer, x-go-type-skip-optional-pointer: true}
        reliable: {type: boolean}
        warnings: {type: array, items: {$ref: '#/components/schemas/Warning'}}
    SweepPoint:
      description: The distance of the first n bytes.
      type: object
      required: ['n', ncd]
      properties:
        'n': {type: integer, description: 'Bytes.'}
        ncd: {type: number, format: double}
    SweepSeries:
      description: One input under one codec.
      type: object
      required: [name, codec, codec_version, ratio, tested_up_to, acceptable_up_to, points]
      properties:
        name: {type: string}
        codec: {type: string}
        codec_version: {type: string}
        ratio: {type: number, format: double, description: 'Compressed size over size, at `tested_up_to`.'}
        tested_up_to: {type: integer, description: 'Bytes.'}
        acceptable_up_to: {type: integer, nullable: true, description: 'Bytes, from x against x or, for a codec that knows equal inputs at sight, against a near-copy. Null where there is no break, 0 where no length is acceptable.'}
        points: {type: array, items: {$ref: '#/components/schemas/SweepPoint'}}
        near_copy_points: {type: array, items: {$ref: '#/components/schemas/SweepPoint'}, x-go-type-skip-optional-pointer: true, description: 'For `mix`, which knows equal inputs at sight, where x is swept against itself: x against a copy with 0.1% of its bytes changed.'}
    SweepSummary:
      description: One codec over all inputs.
      type: object
      required: [codec, ratio, tested_up_to, acceptable_up_to]
      properties:
        codec: {type: string}
        ratio: {type: number, format: double, description: 'Total compressed size over total size.'}
        tested_up_to: {type: integer, description: 'Bytes.'}
        acceptable_up_to: {type: integer, nullable: true, description: 'Bytes: the median of the series that break.'}
    Sweep:
      description: Curves of distance against length.
      type: object
      required: [formula, against, series, summary, reliable, warnings]
      properties:
        formula: {type: string}
        against: {type: string, description: '`self`, `y` or `edits`.'}
        edits: {type: number, format: double, x-go-type-skip-optional-pointer: true}
        series: {type: array, items: {$ref: '#/components/schemas/SweepSeries'}}
        summary: {type: array, items: {$ref: '#/components/schemas/SweepSummary'}}
        options: {$ref: '#/components/schemas/Options'}
        split: {$ref: '#/components/schemas/SplitList'}
        skipped: {$ref: '#/components/schemas/SkippedList'}
        skipped_count: {type: integer, x-go-type-skip-optional-pointer: true}
        reliable: {type: boolean}
        warnings: {type: array, items: {$ref: '#/components/schemas/Warning'}}
    AuditProperty:
      description: The trials of one property. The worst is the one that uses most of its allowance.
      type: object
      required: [property, statement, unit, worst_deviation, allowance, witnesses, trials, failures, verdict]
      properties:
        property: {type: string, enum: [idempotency, monotonicity, symmetry, distributivity, identity, near_identity, distance_symmetry, triangle_inequality, range]}
        statement: {type: string}
        unit: {type: string, enum: [bytes, ncd]}
        worst_deviation: {type: number, format: double, description: 'In `unit`.'}
        allowance: {type: number, format: double, description: 'In `unit`.'}
        witnesses: {type: array, items: {type: string}, description: 'The inputs of the worst trial, also where it passed.'}
        trials: {type: integer}
        failures: {type: integer}
        verdict: {type: string, enum: [holds, fails]}
        failing: {type: array, items: {$ref: '#/components/schemas/FailingInput'}, x-go-type-skip-optional-pointer: true, description: 'Every input that is in a failed trial, the one in most of them first.'}
        empty_fails: {type: boolean, x-go-type-skip-optional-pointer: true, description: 'Whether one of the failed trials is that of the empty string.'}
    FailingInput:
      description: An input, and how many of a property's failed trials it is in.
      type: object
      required: [name, failures]
      properties:
        name: {type: string}
        failures: {type: integer}
    CodecAudit:
      description: One codec's audit.
      type: object
      required: [codec, codec_version, normal, metric, properties]
      properties:
        codec: {type: string}
        codec_version: {type: string}
        normal: {type: boolean, description: 'Whether the four axioms hold.'}
        metric: {type: boolean, description: 'Whether the properties of a distance hold.'}
        properties: {type: array, items: {$ref: '#/components/schemas/AuditProperty'}}
    Audit:
      description: The axioms, tried on real inputs.
      type: object
      required: [formula, allowance, items, names, sampled, seed, results, reliable, warnings]
      properties:
        formula: {type: string}
        allowance: {type: string, description: 'The rule behind each allowance.'}
        items: {type: integer, description: 'How many inputs were given.'}
        names: {type: array, items: {type: string}, description: 'The inputs that were audited.'}
        sampled: {type: boolean}
        seed: {type: integer, format: int64}
        results: {type: array, items: {$ref: '#/components/schemas/CodecAudit'}}
        options: {$ref: '#/components/schemas/Options'}
        split: {$ref: '#/components/schemas/SplitList'}
        skipped: {$ref: '#/components/schemas/SkippedList'}
        skipped_count: {type: integer, x-go-type-skip-optional-pointer: true}
        reliable: {type: boolean}
        warnings: {type: array, items: {$ref: '#/components/schemas/Warning'}}
    LZ77Step:
      description: One token.
      type: object
      required: [position, window, lookahead, offset, length, text]
      properties:
        position: {type: integer, description: 'In characters, from 0.'}
        window: {type: string}
        lookahead: {type: string}
        offset: {type: integer, description: 'In characters; 0 for a literal.'}
        length: {type: integer, description: 'In characters.'}
        text: {type: string, description: 'What the token stands for.'}
    HuffmanCode:
      description: The code of one move-to-front rank.
      type: object
      required: [rank, count, code]
      properties:
        rank: {type: integer}
        count: {type: integer}
        code: {type: string}
    SortedBlock:
      description: One block's way through block sorting.
      type: object
      required: [text, rotations, sorted, last_column, alphabet, move_to_front, codes, bits]
      properties:
        text: {type: string}
        rotations: {type: array, items: {type: string}}
        sorted: {type: array, items: {type: string}}
        last_column: {type: string}
        alphabet: {type: string, description: 'The move-to-front list at the start.'}
        move_to_front: {type: array, items: {type: integer}}
        codes: {type: array, items: {$ref: '#/components/schemas/HuffmanCode'}}
        bits: {type: integer}
    ExplainedString:
      description: The compression of one string.
      type: object
      required: [of, text, size]
      properties:
        of: {type: string, enum: [x, 'y', xy, yx]}
        text: {type: string}
        size: {type: integer, description: "In the explanation's `unit`."}
        tokens: {type: array, items: {$ref: '#/components/schemas/LZ77Step'}, x-go-type-skip-optional-pointer: true}
        blocks: {type: array, items: {$ref: '#/components/schemas/SortedBlock'}, x-go-type-skip-optional-pointer: true}
    Explanation:
      description: A distance under a teaching model.
      type: object
      required: [ncd, model, formula, unit, compressed, steps, reliable, warnings]
      properties:
        ncd: {type: number, format: double}
        model: {type: string}
        formula: {type: string}
        window: {type: integer, x-go-type-skip-optional-pointer: true, description: 'In characters.'}
        lookahead: {type: integer, x-go-type-skip-optional-pointer: true, description: 'In characters.'}
        block: {type: integer, x-go-type-skip-optional-pointer: true, description: 'In characters.'}
        unit: {type: string, description: '`bytes` or `bits`.'}
        compressed: {$ref: '#/components/schemas/Compressed'}
        steps: {type: array, items: {$ref: '#/components/schemas/ExplainedString'}}
        options: {$ref: '#/components/schemas/Options'}
        split: {$ref: '#/components/schemas/SplitList'}
        skipped: {$ref: '#/components/schemas/SkippedList'}
        skipped_count: {type: integer, x-go-type-skip-optional-pointer: true}
        reliable: {type: boolean}
        warnings: {type: array, items: {$ref: '#/components/schemas/Warning'}}
    Matrix:
      description: Distances, with a row for each x.
      type: object
      required: [codec, codec_version, formula, names, self, reliable, warnings]
      properties:
        codec: {type: string}
        codec_version: {type: string}
        formula: {type: string}
        names: {type: array, items: {type: string}}
        labels: {type: array, items: {type: string}, x-go-type-skip-optional-pointer: true, description: 'Beside `names`, where any item has one.'}
        descriptions: {type: array, items: {type: string}, x-go-type-skip-optional-pointer: true, description: 'Beside `names`, where any item is a single sequence: its header after the first word.'}
        columns: {type: array, items: {type: string}, x-go-type-skip-optional-pointer: true, description: 'The columns of a rectangle.'}
        column_labels: {type: array, items: {type: string}, x-go-type-skip-optional-pointer: true}
        self: {type: array, items: {type: number, format: double}, description: 'Each row''s measured NCD(x,x).'}
        distances: {type: array, items: {type: array, items: {type: number, format: double}}, x-go-type-skip-optional-pointer: true, description: 'A square has a zero diagonal.'}
        condensed: {type: array, items: {type: number, format: double}, x-go-type-skip-optional-pointer: true, description: 'In place of `distances`, where asked for.'}
        options: {$ref: '#/components/schemas/Options'}
        split: {$ref: '#/components/schemas/SplitList'}
        skipped: {$ref: '#/components/schemas/SkippedList'}
        skipped_count: {type: integer, x-go-type-skip-optional-pointer: true}
        reliable: {type: boolean}
        warnings: {type: array, items: {$ref: '#/components/schemas/Warning'}}
    HeatMap:
      description: What a viewer needs to show a matrix as the `svg` format does.
      type: object
      required: [rows, columns, picture, colors, ticks]
      properties:
        rows: {$ref: '#/components/schemas/HeatMapAxis'}
        columns: {$ref: '#/components/schemas/HeatMapAxis'}
        picture: {type: string, format: byte, description: 'A PNG with a pixel for each cell, up to 2,000 a side.'}
        colors: {type: array, items: {type: string}, description: 'The key''s gradient, from near to far.'}
        ticks:
          description: The distances that the key names, each at its place from 0 to 1.
          type: array
          items:
            type: object
            required: [at, text]
            properties:
              at: {type: number, format: double}
              text: {type: string}
    HeatMapAxis:
      description: The rows or the columns, with like beside like.
      type: object
      required: [order, short_names]
      properties:
        order: {type: array, items: {type: integer}, description: 'Their places in the matrix.'}
        short_names: {type: array, items: {type: string}, description: 'Long names are cut to the part that differs.'}
    AllFormats:
      description: >-
        A file for each format that can hold the result, named after it. A format's own warnings follow it as JSON, in
        the field FORMAT_warnings.
      type: object
      additionalProperties: {type: string, format: binary}
    TreeNode:
      description: A leaf, which has a name, or a fork.
      type: object
      required: [parent, length]
      properties:
        parent: {type: integer, description: 'The parent''s place in `nodes`, always before this one; -1 for the root.'}
        length: {type: number, format: double, description: 'Of the branch to the parent; never negative.'}
        fitted_length: {type: number, format: double, x-go-type-skip-optional-pointer: true, description: 'The negative length that the method found, where `length` was set to 0 instead.'}
        name: {type: string, x-go-type-skip-optional-pointer: true}
        label: {type: string, x-go-type-skip-optional-pointer: true}
    Tree:
      description: A tree with one leaf for each item.
      type: object
      required: [method, newick, score, rooted, nodes, reliable, warnings]
      properties:
        method: {type: string}
        codec: {type: string, x-go-type-skip-optional-pointer: true}
        codec_version: {type: string, x-go-type-skip-optional-pointer: true}
        formula: {type: string, x-go-type-skip-optional-pointer: true}
        newick: {type: string}
        score: {type: number, format: double, nullable: true, description: 'S(T): how well the whole tree fits the distances, from 0 to 1. It is no measure of support for a branch. Null below 4 items and above 256.'}
        rooted: {type: boolean}
        root: {type: string, x-go-type-skip-optional-pointer: true, description: 'Where the root was asked for: `midpoint`, or the outgroup.'}
        seed: {type: integer, format: int64, x-go-type-skip-optional-pointer: true}
        steps: {type: integer, x-go-type-skip-optional-pointer: true}
        nodes: {type: array, items: {$ref: '#/components/schemas/TreeNode'}}
        options: {$ref: '#/components/schemas/Options'}
        split: {$ref: '#/components/schemas/SplitList'}
        skipped: {$ref: '#/components/schemas/SkippedList'}
        skipped_count: {type: integer, x-go-type-skip-optional-pointer: true}
        reliable: {type: boolean}
        warnings: {type: array, items: {$ref: '#/components/schemas/Warning'}}
    Neighbor:
      description: An item near a query.
      type: object
      required: [name, ncd]
      properties:
        name: {type: string}
        ncd: {type: number, format: double}
        label: {type: string, x-go-type-skip-optional-pointer: true}
        excerpt: {$ref: '#/components/schemas/Excerpt'}
        description: {type: string, x-go-type-skip-optional-pointer: true, description: 'For a single sequence, its header after the first word.'}
    Excerpt:
      description: The start of the prepared text, on one line. Binary data has none.
      type: string
      x-go-type-skip-optional-pointer: true
    SearchResult:
      description: One query's neighbours, nearest first.
      type: object
      required: [name, neighbors, votes]
      properties:
        name: {type: string}
        excerpt: {$ref: '#/components/schemas/Excerpt'}
        neighbors: {type: array, items: {$ref: '#/components/schemas/Neighbor'}}
        voters: {type: array, items: {$ref: '#/components/schemas/Neighbor'}, x-go-type-skip-optional-pointer: true, description: 'The `k` nearest items that have labels, where those are not the neighbours.'}
        label: {type: string, nullable: true, x-go-type-skip-optional-pointer: true, description: 'The label with the most weight. Null where nobody voted, or the query shares next to nothing with the voters.'}
        votes: {type: object, additionalProperties: {type: integer}, description: 'How many voted for each label.'}
        weights: {type: object, additionalProperties: {type: number, format: double}, x-go-type-skip-optional-pointer: true, description: 'Each label''s share of the weight.'}
        expected: {type: string, x-go-type-skip-optional-pointer: true, description: 'The query''s own label.'}
    Confusion:
      description: How many queries with one label were given another.
      type: object
      required: [expected, predicted, count]
      properties:
        expected: {type: string}
        predicted: {type: string, description: 'Empty for the queries that were given no label.'}
        count: {type: integer}
    Search:
      description: The nearest neighbours.
      type: object
      required: [codec, codec_version, formula, k, leave_one_out, results, scored, queries_in_corpus, reliable, warnings]
      properties:
        codec: {type: string}
        codec_version: {type: string}
        formula: {type: string}
        k: {type: integer}
        leave_one_out: {type: boolean}
        exhaustive: {type: boolean, description: 'Given under a threshold. False where only the candidates of the index were measured, which can miss a few.'}
        results: {type: array, items: {$ref: '#/components/schemas/SearchResult'}}
        scored: {type: integer, description: 'How many queries have labels of their own, which the grades are over.'}
        accuracy: {type: number, format: double, description: 'The share of those that were given their own label. One that was given none counts as wrong.'}
        macro_f1: {type: number, format: double, description: 'The mean F1 of the labels that were expected or given.'}
        confusion: {type: array, items: {$ref: '#/components/schemas/Confusion'}, x-go-type-skip-optional-pointer: true}
        queries_in_corpus: {type: integer, description: 'Queries whose content also stands in the corpus, which flatters the accuracy.'}
        options: {$ref: '#/components/schemas/Options'}
        split: {$ref: '#/components/schemas/SplitList'}
        skipped: {$ref: '#/components/schemas/SkippedList'}
        skipped_count: {type: integer, x-go-type-skip-optional-pointer: true}
        reliable: {type: boolean}
        warnings: {type: array, items: {$ref: '#/components/schemas/Warning'}}
    Candidate:
      description: A label, and how well it fits a query.
      type: object
      required: [label, bits, score]
      properties:
        label: {type: string}
        bits: {type: number, format: double, description: 'The bits that name this label to someone who has the query: -log2 of `score`. It is no compressed size of the query.'}
        score: {type: number, format: double, description: 'How well the label fits, beside the others. Those of all the labels add up to 1. It is not the probability that the label is right.'}
    ClassifiedQuery:
      description: One query, and the labels that fit it best.
      type: object
      required: [name, label, coverage, candidates]
      properties:
        name: {type: string}
        excerpt: {$ref: '#/components/schemas/Excerpt'}
        label: {type: string, nullable: true, description: 'The label with the highest `score`. Null where `coverage` is under 0.1.'}
        expected: {type: string, x-go-type-skip-optional-pointer: true, description: 'The query''s own label.'}
        coverage: {type: number, format: double, description: 'The share of the query''s features that occur in the corpus.'}
        candidates: {type: array, items: {$ref: '#/components/schemas/Candidate'}, description: 'The highest `score` first. Empty where `label` is null.'}
    Classification:
      description: A label for each query, in the order of the input.
      type: object
      required: [model_version, labels, trained_on, cross_validation, results, scored, queries_in_corpus, reliable, warnings]
      properties:
        model_version: {type: string, description: 'Changes whenever the scores do.'}
        labels: {type: array, items: {type: string}, description: 'The corpus''s labels, sorted.'}
        trained_on: {type: integer, description: 'How many items of the corpus have a label.'}
        cross_validation: {type: boolean, description: 'Whether the queries are the corpus''s own items, each labelled by models that had not seen it.'}
        results: {type: array, items: {$ref: '#/components/schemas/ClassifiedQuery'}}
        scored: {type: integer, description: 'How many queries have labels of their own, which the grades are over.'}
        accuracy: {type: number, format: double, description: 'The share of those that were given their own label. One that was given none counts as wrong.'}
        macro_f1: {type: number, format: double, description: 'The mean F1 of the labels that were expected or given.'}
        confusion: {type: array, items: {$ref: '#/components/schemas/Confusion'}, x-go-type-skip-optional-pointer: true}
        queries_in_corpus: {type: integer, description: 'Queries whose content the models were trained on, which flatters the accuracy.'}
        options: {$ref: '#/components/schemas/Options'}
        split: {$ref: '#/components/schemas/SplitList'}
        skipped: {$ref: '#/components/schemas/SkippedList'}
        skipped_count: {type: integer, x-go-type-skip-optional-pointer: true}
        reliable: {type: boolean}
        warnings: {type: array, items: {$ref: '#/components/schemas/Warning'}}
    Groups:
      description: The pairs within a threshold, and the groups that they join.
      type: object
      required: [codec, codec_version, formula, threshold, items, exhaustive, pairs_measured, pairs_found, pairs, groups, reliable, warnings]
      properties:
        codec: {type: string}
        codec_version: {type: string}
        formula: {type: string}
        threshold: {type: number, format: double}
        items: {type: integer, description: 'How many inputs there were, on both sides.'}
        exhaustive: {type: boolean, description: 'Whether every pair was measured, and not only the candidates of the index.'}
        pairs_measured: {type: integer, format: int64}
        pairs_found: {type: integer, format: int64, description: 'More than `pairs` has, where that list was cut short.'}
        pairs: {type: array, items: {$ref: '#/components/schemas/GroupPair'}, description: 'Each pair once, the closest first.'}
        groups: {type: array, items: {$ref: '#/components/schemas/Group'}, description: 'The largest first. An input that is in no pair is in no group.'}
        options: {$ref: '#/components/schemas/Options'}
        split: {$ref: '#/components/schemas/SplitList'}
        skipped: {$ref: '#/components/schemas/SkippedList'}
        skipped_count: {type: integer, x-go-type-skip-optional-pointer: true}
        reliable: {type: boolean}
        warnings: {type: array, items: {$ref: '#/components/schemas/Warning'}}
    GroupPair:
      description: Two inputs within the threshold. x is the one that was sent first, or that is not of `against`.
      type: object
      required: [x, y, ncd, group]
      properties:
        x: {type: string}
        y: {type: string}
        ncd: {type: number, format: double}
        group: {type: integer, description: 'The place of their group in `groups`, from 0.'}
        x_in_y: {type: number, format: double, description: 'With `overlap=true`: the share of x that lies in a passage of y.'}
        y_in_x: {type: number, format: double, description: 'With `overlap=true`: the share of y that lies in a passage of x.'}
        identity: {type: number, format: double, description: 'With `overlap=true`: the identity of those passages.'}
    Group:
      description: Inputs that a chain of pairs joins. Two of them can be farther apart than the threshold.
      type: object
      required: [names, representative]
      properties:
        names: {type: array, items: {type: string}}
        labels: {type: array, items: {type: string}, x-go-type-skip-optional-pointer: true, description: 'Beside `names`, where any member has one.'}
        excerpts: {type: array, items: {type: string}, x-go-type-skip-optional-pointer: true, description: 'Beside `names`, with `excerpt`.'}
        representative: {type: string, description: 'The member that is in the most pairs. Of several, the longest, and then the first.'}
    CodecLevel:
      description: One level of a codec.
      type: object
      required: [codec, reach]
      properties:
        codec: {type: string, description: 'What to send as `codec`.'}
        level: {type: integer, x-go-type-skip-optional-pointer: true}
        reach: {type: integer, format: int64, nullable: true, description: 'The measured bytes of x and y together within which it finds x in y. Null where there is no bound.'}
    CodecInfo:
      description: A compressor.
      type: object
      required: [name, summary, version, default, overhead, levels]
      properties:
        name: {type: string}
        summary: {type: string}
        version: {type: string}
        default: {type: boolean}
        overhead: {type: integer, description: 'The container''s fixed bytes.'}
        levels: {type: array, items: {$ref: '#/components/schemas/CodecLevel'}}
    CodecList:
      description: The codecs.
      type: object
      required: [codecs]
      properties:
        codecs: {type: array, items: {$ref: '#/components/schemas/CodecInfo'}}
    StoredObject:
      description: An object on disk.
      type: object
      required: [ref, bytes]
      properties:
        ref: {type: string}
        bytes: {type: integer, format: int64}
    Corpus:
      description: A named set of objects.
      type: object
      required: [name, mounted, objects, bytes]
      properties:
        name: {type: string}
        mounted: {type: boolean, description: 'A read-only folder, not stored data.'}
        objects: {type: integer, format: int64}
        bytes: {type: integer, format: int64}
        labels: {type: object, additionalProperties: {type: integer, format: int64}, x-go-type-skip-optional-pointer: true, description: 'How many objects have each label. Left out of lists.'}
    CorpusPage:
      description: One page of corpora.
      type: object
      required: [corpora]
      properties:
        corpora: {type: array, items: {$ref: '#/components/schemas/Corpus'}}
        next: {type: string, x-go-type-skip-optional-pointer: true}
    LabelChange:
      description: A member's new label.
      type: object
      properties:
        label: {type: string}
    Member:
      description: An object in a corpus.
      type: object
      required: [name, ref, bytes]
      properties:
        name: {type: string}
        ref: {type: string}
        bytes: {type: integer, format: int64}
        label: {type: string, x-go-type-skip-optional-pointer: true}
        excerpt: {type: string, description: The start of its text., x-go-type-skip-optional-pointer: true}
    MemberPage:
      description: One page of a corpus.
      type: object
      required: [objects]
      properties:
        objects: {type: array, items: {$ref: '#/components/schemas/Member'}}
        next: {type: string, x-go-type-skip-optional-pointer: true}
    Skipped:
      description: A file or a row that was left out.
      type: object
      required: [name, reason]
      properties:
        name: {type: string}
        reason: {type: string}
    Import:
      description: What an import did.
      type: object
      required: [corpus, stored, replaced, bytes, skipped, skipped_count]
      properties:
        corpus: {type: string}
        stored: {type: integer, format: int64, description: 'Objects put in the corpus.'}
        replaced: {type: integer, format: int64, description: 'Those of them that took the place of one with the same name.'}
        bytes: {type: integer, format: int64}
        skipped: {type: array, items: {$ref: '#/components/schemas/Skipped'}, description: 'The first 100.'}
        skipped_count: {type: integer, format: int64}
        split: {$ref: '#/components/schemas/SplitList'}
        warnings: {type: array, items: {$ref: '#/components/schemas/Warning'}, x-go-type-skip-optional-pointer: true}
    SplitList:
      description: The first 100 files that stood for the items in them.
      type: array
      items: {$ref: '#/components/schemas/Split'}
      x-go-type-skip-optional-pointer: true
    Split:
      description: A file that stood for the items in it.
      type: object
      required: [file, into, items]
      properties:
        file: {type: string}
        into: {type: string, description: 'What the items were: rows, records, files or folders.'}
        items: {type: integer}
    SkippedList:
      description: The first 100 of the `skipped_count` files and rows that were left out.
      type: array
      items: {$ref: '#/components/schemas/Skipped'}
      x-go-type-skip-optional-pointer: true
    JobState:
      type: string
      enum: [queued, running, succeeded, failed, cancelled]
    Progress:
      description: Tiles of work.
      type: object
      required: [done, total]
      properties:
        done: {type: integer}
        total: {type: integer}
    JobError:
      description: Why a job failed.
      type: object
      required: [code, detail]
      properties:
        code: {type: string}
        detail: {type: string}
    Job:
      description: A durable computation.
      type: object
      required: [id, kind, state, progress, created_at]
      properties:
        id: {type: string}
        kind: {type: string, description: 'The computation, such as `matrix`.'}
        subject:
          type: string
          description: What it works on, for people, as in `corpus news (5485 items)`.
          x-go-type-skip-optional-pointer: true
        options:
          type: object
          description: The options that it was sent with, each cut to 100 characters.
          additionalProperties: {type: string}
          x-go-type-skip-optional-pointer: true
        state: {$ref: '#/components/schemas/JobState'}
        progress: {$ref: '#/components/schemas/Progress'}
        error: {$ref: '#/components/schemas/JobError'}
        created_at: {type: string, format: date-time}
        finished_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time}
    JobPage:
      description: One page of jobs.
      type: object
      required: [jobs]
      properties:
        jobs: {type: array, items: {$ref: '#/components/schemas/Job'}}
        next: {type: string, x-go-type-skip-optional-pointer: true}
