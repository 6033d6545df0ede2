/** YAML as a tree that knows its line numbers, for definitions and contracts. */
@NullMarked
package dev.penstock.runtime.internal.yaml;

import org.jspecify.annotations.NullMarked;
