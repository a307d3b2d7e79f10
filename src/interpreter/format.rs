//! `printf`'s conversions.

use super::datum::{signed, truncated};
use super::memory::Memory;
use super::{Datum, Eval, Halt};

const MAX_WIDTH: usize = 1000;
const MISMATCH: &str = "a printf argument that is missing, poison or of the wrong kind";

pub(super) fn printf(memory: &mut Memory, mut format: &[u8], arguments: &[Datum]) -> Eval<Vec<u8>> {
    let (mut out, mut arguments) = (Vec::new(), arguments.iter());
    let mut next = || arguments.next().ok_or(Halt::Undefined(MISMATCH));
    while let Some(start) = format.iter().position(|&byte| byte == b'%') {
        out.extend(&format[..start]);
        format = &format[start + 1..];
        let flags = take(&mut format, b"-+ #0");
        let mut number = |format: &mut &[u8]| match format.strip_prefix(b"*") {
            Some(rest) => next()?.int(MISMATCH).map(|value| (std::mem::replace(format, rest), signed(value, 32)).1),
            None => Ok(String::from_utf8_lossy(take(format, b"0123456789")).parse().unwrap_or(0)),
        };
        let width: i128 = number(&mut format)?;
        let precision = if take(&mut format, b".").is_empty() {
            None
        } else {
            usize::try_from(number(&mut format)?).ok().map(|digits| digits.min(MAX_WIDTH))
        };
        let size = take(&mut format, b"hlzjt");
        let bits = [(&b""[..], 32), (b"h", 16), (b"hh", 8)]
            .into_iter()
            .find(|known| known.0 == size)
            .map_or(64, |known| known.1);
        let (&conversion, rest) = format.split_first().ok_or(Halt::Undefined("a format that ends in %"))?;
        format = rest;
        let sign = |is_negative| {
            if is_negative {
                "-"
            } else {
                ["+", " "].into_iter().find(|sign| flags.contains(&sign.as_bytes()[0])).unwrap_or("")
            }
        };
        let (prefix, body): (&str, Vec<u8>) = match conversion {
            b'%' => ("", b"%".into()),
            b'c' => ("", vec![next()?.int(MISMATCH)? as u8]),
            b's' => ("", memory.string(next()?.int(MISMATCH)?, precision.unwrap_or(usize::MAX))?),
            b'd' | b'i' | b'u' | b'x' | b'X' | b'o' => {
                let (raw, digits) = (truncated(next()?.int(MISMATCH)?, bits), precision.unwrap_or(1));
                let base = |mark| if flags.contains(&b'#') && raw != 0 { mark } else { "" };
                let (prefix, text) = match conversion {
                    b'u' => ("", format!("{raw:0digits$}")),
                    b'x' => (base("0x"), format!("{raw:0digits$x}")),
                    b'X' => (base("0X"), format!("{raw:0digits$X}")),
                    b'o' => (base("0"), format!("{raw:0digits$o}")),
                    _ => (sign(signed(raw, bits) < 0), format!("{:0digits$}", signed(raw, bits).unsigned_abs())),
                };
                (prefix, if raw == 0 && digits == 0 { Vec::new() } else { text.into() })
            }
            b'f' | b'e' | b'g' => {
                let &Datum::Float(value) = next()? else { return Err(Halt::Undefined(MISMATCH)) };
                (sign(value.is_sign_negative()), float(value.abs(), conversion, precision.unwrap_or(6)).into())
            }
            other => return Err(Halt::Unsupported(format!("printf's %{}", other.escape_ascii()))),
        };
        let padding = (width.unsigned_abs() as usize).min(MAX_WIDTH).saturating_sub(prefix.len() + body.len());
        let with_zeros = flags.contains(&b'0') && (precision.is_none() || b"feg".contains(&conversion));
        let [before, between, after] = if width < 0 || flags.contains(&b'-') {
            [0, 0, padding]
        } else if with_zeros {
            [0, padding, 0]
        } else {
            [padding, 0, 0]
        };
        out.extend([vec![b' '; before], prefix.into(), vec![b'0'; between], body, vec![b' '; after]].concat());
    }
    out.extend(format);
    Ok(out)
}

fn take<'a>(format: &mut &'a [u8], wanted: &[u8]) -> &'a [u8] {
    format.split_off(..format.iter().take_while(|byte| wanted.contains(byte)).count()).expect("that many are there")
}

fn float(value: f64, conversion: u8, precision: usize) -> String {
    let scientific = |digits: usize| {
        let text = format!("{value:.digits$e}");
        text.split_once('e')
            .map_or((text.clone(), 0), |(mantissa, exponent)| (mantissa.into(), exponent.parse::<i32>().unwrap_or(0)))
    };
    let trimmed =
        |text: String| if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text };
    let significant = precision.max(1);
    match (conversion, scientific(if conversion == b'g' { significant - 1 } else { precision })) {
        _ if !value.is_finite() => value.to_string().to_lowercase(),
        (b'f', _) => format!("{value:.precision$}"),
        (b'e', (mantissa, exponent)) => format!("{mantissa}e{exponent:+03}"),
        (_, (_, exponent)) if (-4..significant as i32).contains(&exponent) => {
            trimmed(format!("{value:.*}", (significant as i32 - 1 - exponent) as usize))
        }
        (_, (mantissa, exponent)) => format!("{}e{exponent:+03}", trimmed(mantissa)),
    }
}
