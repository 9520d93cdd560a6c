"""What is particular to Microsoft 365 and Outlook.com, whose servers take no passwords."""

from engine.mail.accounts import ImapAccount, OAuthLogin
from engine.mail.oauth import Issuer
from engine.mail.servers import Server
from engine.mail.transport import secure_url

# Entra ignores the port of a redirect only if its host is named `localhost`.
MICROSOFT = Issuer("Microsoft", {"prompt": "select_account"}, redirect_host="localhost")
AUTHORITY = "https://login.microsoftonline.com"
RECONNECT = "Run `vocion connect outlook`."
IMAP = Server("outlook.office365.com", 993, "tls")

_PERSONAL = ("outlook.com", "hotmail.com", "hotmail.co.uk", "live.com", "msn.com")
_HOSTS = ("office365.com", "office.com", "outlook.com", "onmicrosoft.com")


def is_theirs(name: str) -> bool:
    """Whether a host, or the domain of an address, is Microsoft's."""
    name = name.strip().lower().partition(":")[0].rstrip(".")
    return name in _PERSONAL or ".".join(name.split(".")[-2:]) in _HOSTS


def smtp_of(user: str) -> Server:
    is_personal = user.lower().rpartition("@")[2] in _PERSONAL
    return Server("smtp-mail.outlook.com" if is_personal else "smtp.office365.com", 587, "starttls")


def client(client_id: str, authority: str) -> OAuthLogin:
    """A public client, which has no secret. The authority's address ends with the tenant."""
    base = f"{secure_url(authority)}/oauth2/v2.0"
    return OAuthLogin(client_id=client_id, auth_url=f"{base}/authorize", token_url=f"{base}/token")


def scopes(account: ImapAccount) -> list[str]:
    names = ["IMAP.AccessAsUser.All", *(["SMTP.Send"] if account.smtp else [])]
    return ["offline_access", *(f"https://outlook.office.com/{name}" for name in names)]
