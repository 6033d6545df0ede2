/** Edits YAML in place, keeping its comments and layout. Start at {@code DefinitionDraft}. */
@NullMarked
package dev.penstock.cli.internal.project.yaml;

import org.jspecify.annotations.NullMarked;
