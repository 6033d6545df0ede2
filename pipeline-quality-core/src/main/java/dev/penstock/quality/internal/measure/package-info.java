/** What an engine is asked to measure, and what it finds. Nothing here judges. */
@NullMarked
package dev.penstock.quality.internal.measure;

import org.jspecify.annotations.NullMarked;
