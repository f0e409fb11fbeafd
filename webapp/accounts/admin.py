from allauth.account.models import EmailAddress
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.forms import ModelForm
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from webapp.accounts.models import Membership, Organisation, User
from webapp.pages.administering import LongListAdmin
from webapp.reports import lifecycle

admin.site.site_header = admin.site.site_title = _("Homeward administration")


@admin.register(User)
class UserAdmin(LongListAdmin[User], DjangoUserAdmin):  # type: ignore[type-arg]
    ordering = ["email"]
    search_fields = ["email"]
    list_display = ["email", "is_staff", "joined_at"]
    fieldsets = [
        (None, {"fields": ["email", "password", "is_active", "is_staff", "is_superuser", "groups"]})
    ]
    add_fieldsets = ((None, {"fields": ["email", "usable_password", "password1", "password2"]}),)

    def save_model(
        self, request: HttpRequest, obj: User, form: "ModelForm[User]", change: bool
    ) -> None:
        super().save_model(request, obj, form, change)
        # An address that was replaced is no longer proven to be theirs.
        EmailAddress.objects.filter(user=obj).exclude(email__iexact=obj.email).delete()


class MembershipInline(admin.TabularInline[Membership, Organisation]):
    model = Membership
    autocomplete_fields = ["user"]
    extra = 1


@admin.register(Organisation)
class OrganisationAdmin(admin.ModelAdmin[Organisation]):
    search_fields = ["name"]
    list_display = ["name", "kind", "verified", "area"]
    list_filter = ["kind", "verified"]
    autocomplete_fields = ["coordinator"]
    inlines = [MembershipInline]

    def has_delete_permission(self, request: HttpRequest, obj: Organisation | None = None) -> bool:
        """Django would refuse too, but only after listing every one of its reports."""
        holds_reports = obj is not None and obj.report_set.exists()
        return not holds_reports and super().has_delete_permission(request, obj)

    def save_model(
        self, request: HttpRequest, obj: Organisation, form: "ModelForm[Organisation]", change: bool
    ) -> None:
        super().save_model(request, obj, form, change)
        if change and {"name", "kind", "verified"}.intersection(form.changed_data):
            lifecycle.note_new_standing(obj)
