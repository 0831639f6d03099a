//! What a practice shows once an answer is checked: the key, and the author's remarks.
