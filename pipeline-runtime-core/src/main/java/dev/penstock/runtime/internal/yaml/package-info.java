/**
 * YAML as a tree that knows its line numbers. Start at {@code YamlParser} and {@code YamlFields}.
 */
@NullMarked
package dev.penstock.runtime.internal.yaml;

import org.jspecify.annotations.NullMarked;
