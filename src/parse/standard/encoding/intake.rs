//! Turning a stream's chunks into text.

use std::io::{self, Read};
use std::sync::Arc;

use encoding_rs::Decoder;

use super::{Encoding, Sniffer};
use crate::parse::standard::ParseOptions;
use crate::parse::standard::meter::Meter;
use crate::tree::limits::StandardError;

const CHUNK_BYTES: usize = 1 << 16;

/// Holds bytes back until their encoding is settled, and decodes them from then on.
pub(in crate::parse::standard) struct Intake {
    sniffer: Sniffer,
    held: Vec<u8>,
    settled: Option<(Decoder, Encoding)>,
}

impl Intake {
    pub(in crate::parse::standard) fn new(options: &ParseOptions) -> Intake {
        Intake { sniffer: Sniffer::new(options), held: Vec::new(), settled: None }
    }

    /// Appends what can be decoded to `text`, and gives the encoding if it is settled. After the
    /// `last` chunk it is.
    pub(in crate::parse::standard) fn push(
        &mut self,
        chunk: &[u8],
        last: bool,
        text: &mut String,
        meter: &mut Meter,
    ) -> Result<Option<Encoding>, StandardError> {
        meter.check_progress();
        meter.count_input(chunk.len());
        meter.status()?;
        let held;
        let mut chunk = chunk;
        let (decoder, encoding) = match &mut self.settled {
            Some(settled) => settled,
            unsettled => {
                self.held.extend_from_slice(chunk);
                let choice = if last {
                    Some(self.sniffer.choose(&self.held))
                } else {
                    self.sniffer.choose_early(&self.held)
                };
                let Some(choice) = choice else { return Ok(None) };
                meter.usage.encoding_prescan_bytes = choice.evidence.min(self.sniffer.window);
                held = std::mem::take(&mut self.held);
                chunk = &held[choice.bom_len()..];
                unsettled
                    .insert((choice.charset.new_decoder_without_bom_handling(), choice.encoding()))
            }
        };
        // The decoder touches all the spare room of its output, so `text` is not given to it.
        let mut piece = String::with_capacity(
            decoder.max_utf8_buffer_length(chunk.len().min(CHUNK_BYTES)).unwrap_or(CHUNK_BYTES) + 4,
        );
        loop {
            let (result, read, _) = decoder.decode_to_string(chunk, &mut piece, last);
            meter.reach_decoded(text.len() + piece.len());
            meter.status()?;
            text.push_str(&piece);
            if result == encoding_rs::CoderResult::InputEmpty {
                return Ok(Some(*encoding));
            }
            piece.clear();
            chunk = &chunk[read..];
        }
    }
}

/// Gives each chunk of `reader` to `push`, until either ends or fails.
pub(in crate::parse::standard) fn read_chunks(
    mut reader: impl Read,
    mut push: impl FnMut(&[u8]) -> Result<(), StandardError>,
) -> Result<(), StandardError> {
    let mut chunk = vec![0; CHUNK_BYTES];
    loop {
        match reader.read(&mut chunk) {
            Ok(0) => return Ok(()),
            Ok(len) => push(&chunk[..len])?,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => push(&[])?,
            Err(error) => return Err(StandardError::StreamRead { cause: Arc::new(error) }),
        }
    }
}
