/** Reads and checks a definition. {@code DefinitionLoader} makes a {@code PipelineSpec}. */
@NullMarked
package dev.penstock.runtime.internal.spec;

import org.jspecify.annotations.NullMarked;
