/** The converter through which other sink connectors read the output topics. */
package dev.starloom.connectors.avro;
