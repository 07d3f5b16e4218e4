"""An index of many parties, in which a few entries of a list are looked up.

The matcher goes from a party's words to a list's keys, and does not treat the two alike. So each word is
filed under the very look-ups that the matcher makes for it. The entries' keys lead back to those words, and
the matcher's own rules then say which of their names are worth scoring.

| Key | Values |
|---|---|
| `name`, its number | The name, the party's kind and its owner |
| `number` or `whole`, that key | Owners of that registration number, or names with that whole key |
| kind, `word`, way, word, position, context | The names that have the word there |
| kind, `key`, `stem`, `consonants` or `start`, that key | The ways and words that look it up |
| kind, `near`, bucket, edits | In turn, a key that is compared with the bucket's, and its way and word |
| kind, `joined`, bucket, edits | The same for two neighbours, with their position, context and name |

The kind is that of the listed names. A way is `plain`, `rough` or the title of a writing. The context is
what the matcher must know of the rest of the name: each word's bulk or, in a writing, whether one word tells.
"""
