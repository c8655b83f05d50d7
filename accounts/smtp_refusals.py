"""Which of a mail server's refusals no later try can overcome."""

import re
import smtplib

# Gmail and Microsoft 365 answer 5xx once an account has sent its fill for the day.
_DAILY_LIMIT = re.compile(r"\b5\.4\.5\b|SubmissionQuotaExceeded")
# These are about who sends, but servers keep them until they have been given a recipient, or the whole mail.
_OF_THE_SENDER = re.compile(
    r"SendAsDenied|\b5\.7\.60\b|address is not verified|Unconfigured Sending Domain"
    r"|Sender address rejected|Relay access denied|authentication (is )?required",
    re.I,
)


def is_final(error: Exception) -> bool:
    """A 5xx for the recipient or the content will not change. One for our sign-in or sender may be mended."""
    if _DAILY_LIMIT.search(str(error)) or _OF_THE_SENDER.search(str(error)):
        return False
    if isinstance(error, smtplib.SMTPSenderRefused):
        # smtplib states the size along with the sender, so this is where a mail is found too large.
        return error.smtp_code == 552
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return all(code >= 500 for code, _words in error.recipients.values())
    return isinstance(error, smtplib.SMTPDataError) and error.smtp_code >= 500
